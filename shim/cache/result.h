/* A kept result. It never changes once another thread can find it. */
#ifndef OPSCOPE_SHIM_CACHE_RESULT_H
#define OPSCOPE_SHIM_CACHE_RESULT_H

#include "shim/cache/request.h"

typedef struct {
    WideDigest key;
    uint64_t bytes; /* of its block */
    uint64_t ns;    /* that computing it took */
    Effects effects;
    /* Of kept factors: flags that either the factoring or the solve may have raised. */
    uint64_t unsure_flags;
} Facts;

typedef struct Result {
    _Atomic(uint64_t) holders;
    struct Result *next_in_bucket, *next_in_queue; /* these three are the store's */
    uint64_t last_use;
    Facts facts;
    _Alignas(16) char block[];
} Result;

/* The memory that one with a block of this size takes. */
uint64_t result_footprint(uint64_t bytes);

/* With a zeroed block, and the caller as its holder. NULL when memory runs out. */
Result *result_new(const Facts *facts);

/* The last holder frees it. Takes NULL too. */
void result_release(Result *result);

#endif
