/* 128-bit hashes of whole inputs, and of all else that can change a result. */
#ifndef OPSCOPE_SHIM_CACHE_KEYS_H
#define OPSCOPE_SHIM_CACHE_KEYS_H

#include "shim/cache/request.h"

/* Of one call, whose inputs are each read once. Start from the first three. */
typedef struct {
    const Request *request;
    const Setup *setup;
    WideDigest conditions; /* from setup_read */
    bool is_hashed[MOST_OPERANDS];
    WideDigest digests[MOST_OPERANDS];
} Keys;

WideDigest key_of_call(Keys *keys);

/* As that, without the values of the right-hand sides. */
WideDigest key_of_factors(Keys *keys);

/* Of all that a gemm's rows or columns are multiplied by. */
WideDigest key_of_fixed_factor(Keys *keys, Role fixed);

WideDigest key_of_line(WideDigest fixed_factor, WideDigest line);

static inline bool same_key(WideDigest a, WideDigest b) {
    return a.low == b.low && a.high == b.high;
}

/* Whether their ranges of addresses meet, as those of two blocks of one matrix can too. */
bool operands_overlap(const Operand *a, const Operand *b);

#endif
