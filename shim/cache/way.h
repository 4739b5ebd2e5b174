/* A way to answer a call in less time than the library takes. A new one is a file of its own, and a
 * row of ways.inc. serve.c tries the ways, times them and keeps their accounts. */
#ifndef OPSCOPE_SHIM_CACHE_WAY_H
#define OPSCOPE_SHIM_CACHE_WAY_H

#include "core/call/services.h"
#include "shim/cache/verify.h"

typedef enum {
    OUTCOME_DECLINED, /* a miss, with the call's arrays as they were */
    OUTCOME_COMPUTED, /* a miss, but the way has made the whole call on its road to later hits */
    OUTCOME_SERVED,
} WayOutcome;

typedef struct {
    Service service;
    /* Runs for every call, so it reads a few elements at most, and does no floating-point work.
     * Gives the plan a reason if the way is worth trying. */
    void (*plan)(const Request *request, uint64_t expected_ns, WayPlan *plan);
    /* Unless it declines, it writes the outputs and sets the attempt's `effects` and `plain_ns`. */
    WayOutcome (*serve)(Attempt *attempt, WayPlan *plan);
    /* Or NULL. Runs where it has declined, once the outputs hold an answer of its own level. */
    void (*keep)(const Attempt *attempt, WayPlan *plan);
    Standard *verify;
} Way;

#define WAY(name) extern const Way way_##name;
#include "shim/cache/ways.inc"
#undef WAY

#endif
