/* When the cache pays. The shim decides by these rules, and the miner predicts by them. */
#ifndef OPSCOPE_CORE_CACHE_PAYOFF_H
#define OPSCOPE_CORE_CACHE_PAYOFF_H

#include "core/cache/costs.h"

enum {
    /* Products of up to this many multiplications are never considered. */
    SMALL_PRODUCT = 32 * 32 * 32,
    /* A result is kept before it has repeated if it takes this many times as long as that does. */
    COSTLY_RATIO = 50,
    /* Likewise for a file in the folder. */
    FILED_RATIO = 4,
    /* A row or column is looked for if it takes this long, a hundred times what its probe costs. */
    LEAST_LINE_NS = 2000,
};

/* Of one hit. */
typedef struct {
    uint64_t saved_ns; /* before its own cost */
    uint64_t input_bytes, output_bytes;
} Payoff;

/* A hit is worth having if it takes less than this, and so saves a quarter. */
static inline uint64_t slowest_hit_ns(uint64_t saved_ns) {
    return saved_ns - saved_ns / 4;
}

static inline bool pays_to_serve(Payoff payoff) {
    return hit_ns(payoff.input_bytes, payoff.output_bytes) < slowest_hit_ns(payoff.saved_ns);
}

static inline bool pays_to_keep_unasked(Payoff payoff) {
    return payoff.saved_ns / COSTLY_RATIO >= keeping_ns(payoff.input_bytes, payoff.output_bytes);
}

static inline bool pays_to_file(Payoff payoff) {
    return payoff.saved_ns / FILED_RATIO >= filing_ns(payoff.input_bytes, payoff.output_bytes);
}

static inline bool pays_to_probe_lines(uint64_t call_ns, uint64_t lines) {
    return call_ns / LEAST_LINE_NS >= lines;
}

#endif
