/* A way to compute a call in less time than its own routine takes. A new one is a file of its own,
 * a row of services.inc, and an entry in faster.c.
 *
 * Unlike the cache's ways, it keeps nothing and has no account. Its choice follows from the
 * arguments, the library and the processor alone, so equal calls get equal answers. */
#ifndef OPSCOPE_SHIM_FASTER_FASTER_WAY_H
#define OPSCOPE_SHIM_FASTER_FASTER_WAY_H

#include "core/call/services.h"
#include "shim/cache/verify.h"
#include "shim/faster/faster_library.h"

/* In percent of the routine's speed. Less of a gain could be a loss on another processor. */
typedef unsigned Speedup;
enum { UNSUITED = 0, NO_GAIN = 100, LEAST_SPEEDUP = 120 };

typedef struct {
    const Call *call;
    FasterLibrary *library;
    Dialect dialect;
    bool is_forced;   /* a way is taken even where it gains nothing */
    bool is_estimate; /* nothing will be served, so the plan is all that there is to go by */
    Speedup speedup;  /* as planned; serving may correct it */
    Product product;  /* of a gemm, with c by columns */
} FasterCall;

typedef struct {
    Service service;
    /* Runs for every call of its routines, so it rules most out at once. It writes nothing. */
    Speedup (*plan)(const FasterCall *job);
    /* False, with the inputs as they were, for values that are the routine's own to deal with. */
    bool (*serve)(FasterCall *job);
    /* Or NULL. The smallest work space that the routine documents, where it takes one. */
    int64_t (*least_work)(const Call *call);
    Standard *verify;
} FasterWay;

extern const FasterWay way_sparse, way_vector, way_gram, way_kernel, way_triangle, way_syevd,
    way_tall, way_gesdd;

static inline bool is_worth_taking(const FasterCall *job, Speedup speedup) {
    return speedup >= (job->is_forced ? UNSUITED + 1 : LEAST_SPEEDUP);
}

#endif
