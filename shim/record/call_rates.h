/* How long a site's calls of about one size have taken, for those that are too small to time. */
#ifndef OPSCOPE_SHIM_RECORD_CALL_RATES_H
#define OPSCOPE_SHIM_RECORD_CALL_RATES_H

#include "core/base/mix.h"

enum { CALL_RATE_COUNT = 1024, RATE_FLOP_BITS = 10 };

typedef struct {
    uint32_t owner;
    uint32_t ns_per_kiloflop; /* of the latest timed call; 0 before the first */
} CallRate;

/* A thread's. They start zeroed, and two that meet in one slot start over. */
typedef struct {
    CallRate slots[CALL_RATE_COUNT];
} CallRates;

static inline CallRate *call_rate_of(CallRates *rates, const void *site, uint64_t flops) {
    uint64_t key = scramble((uintptr_t)site << 6 | (uint64_t)__builtin_clzll(flops));
    CallRate *rate = &rates->slots[key % CALL_RATE_COUNT];
    if (rate->owner != key >> 32) {
        *rate = (CallRate){.owner = (uint32_t)(key >> 32)};
    }
    return rate;
}

/* It rises only by degrees, or one wait for a processor would count for a hundred calls. */
static inline void call_rate_note(CallRate *rate, uint64_t flops, uint64_t ns) {
    uint64_t found = (ns << RATE_FLOP_BITS) / flops;
    uint64_t most =
        rate->ns_per_kiloflop - 1 < UINT32_MAX / 2 ? 2 * rate->ns_per_kiloflop : UINT32_MAX;
    rate->ns_per_kiloflop = (uint32_t)nonzero(found < most ? found : most);
}

static inline uint64_t call_rate_ns(CallRate rate, uint64_t flops) {
    return rate.ns_per_kiloflop * flops >> RATE_FLOP_BITS;
}

#endif
