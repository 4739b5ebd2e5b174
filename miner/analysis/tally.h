/* The sums from which a site's findings follow. Tallies of one site from several runs add up. */
#ifndef OPSCOPE_MINER_ANALYSIS_TALLY_H
#define OPSCOPE_MINER_ANALYSIS_TALLY_H

#include "core/trace/trace.h"

/* Pairs of calls in which one factor moved, or could have, while the other stood still. */
typedef struct {
    double distance; /* summed over the pairs */
    uint64_t pairs;
    uint64_t changed_pairs;
} DriftTally;

/* The calls that reused one kind of part. */
typedef struct {
    double flops;    /* that could be avoided; an estimate where calls were sampled */
    uint64_t calls;  /* this and the rest count only what was seen */
    uint64_t reused; /* rows, columns or slices */
    uint64_t extent; /* out of so many */
    uint64_t grew;   /* calls with more of them than the one before */
    uint64_t shrank;
} DeltaTally;

typedef struct {
    uint64_t calls;
    uint64_t flops;
    uint64_t ns;
    uint64_t first_calls; /* one for each process that reached the site */
    uint64_t fingerprinted_calls;
    uint64_t fingerprinted_flops;
    uint64_t lookup_bytes; /* that a cache would have hashed and copied for those calls */

    /* Estimates where calls were sampled. */
    double repeats;
    double repeat_flops;
    double matches; /* repeats and near repeats, after a site's first call */
    double reusable_ns;
    double error_below; /* how many FLOPs fewer might really be reusable */
    double error_above;

    /* Of the repeats that were seen. */
    uint64_t seen_repeats;
    uint64_t adjacent_repeats; /* of the site's previous product */
    uint64_t foreign_repeats;  /* of a product that another site computed */
    uint64_t witnessed_calls;  /* with a claim that rests on a witnessed operand */
    uint64_t cache_bytes;
    uint64_t cache_results;

    DeltaTally deltas[DELTA_KIND_COUNT];
    DriftTally drifts[FACTOR_COUNT];
} Tally;

static inline double tally_delta_flops(const Tally *tally) {
    double flops = 0;
    for (DeltaKind kind = DELTA_ROWS; kind < DELTA_KIND_COUNT; kind++) {
        flops += tally->deltas[kind].flops;
    }
    return flops;
}

static inline double tally_reusable_flops(const Tally *tally) {
    return tally->repeat_flops + tally_delta_flops(tally);
}

#endif
