/* The sums from which a site's findings follow. Tallies of one site from several runs add up. */
#ifndef OPSCOPE_MINER_ANALYSIS_TALLY_H
#define OPSCOPE_MINER_ANALYSIS_TALLY_H

#include "core/trace/trace.h"
#include "core/trace/watch.h"
#include "miner/analysis/kinds.h"
#include "miner/base/total.h"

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

/* Needless work of one kind, beside repeats and reused parts. Estimates, for sampled calls. */
typedef struct {
    double calls;
    double flops; /* the needless part of theirs */
    double ns;
} WasteTally;

enum { REMARK_BYTES = 96 };

/* Keeps the first of the examples by the alphabet, so that their order plays no part. */
static inline void keep_remark(char remark[REMARK_BYTES], const char *example) {
    if (example[0] && strlen(example) < REMARK_BYTES &&
        (!remark[0] || strcmp(example, remark) < 0)) {
        memcpy(remark, example, strlen(example) + 1);
    }
}

typedef struct {
    uint64_t calls;
    uint64_t idle_calls; /* of those: invalid, empty, or a query for work space */
    Total flops;
    Total ns;
    uint64_t first_calls; /* one for each process that did work at the site */
    uint64_t is_shared;   /* 1 where several threads or processes of a run did */
    uint64_t fingerprinted_calls;
    Total fingerprinted_flops;
    uint64_t transposed_calls[FACTOR_COUNT]; /* of those, in a gemm or gemv */
    uint64_t uncached_calls; /* of those, the ones that the cache can never answer */
    uint64_t served;         /* calls that the cache answered */
    Total served_ns;         /* the time that it saved */
    double operand_bytes;    /* that all of the calls read and wrote, roughly */
    Total lookup_bytes;      /* that a cache would have hashed and copied for those calls */

    /* Estimates where calls were sampled. */
    double repeats;
    double repeat_flops;
    double matches; /* repeats and near repeats, after a site's first call */
    double reusable_ns;
    double error_below; /* how many FLOPs fewer might really be reusable */
    double error_above;
    double unknown_flops; /* of which the samples say nothing */
    double distant_flops; /* of repeat_flops: what only the draws by content show */
    WasteTally across;    /* first made by another process; its ns are those that could be saved */
    double worker_flops;  /* of `across`: those among a pool's processes, and not among ranks */
    double worker_error;  /* two standard errors of that, where products were sampled */

    /* Of ns, where the trace has clocks. */
    double run_ns;     /* what they add to their run's elapsed time */
    double delayed_ns; /* spent waiting for a processor */

    uint64_t changing_calls; /* new, as was the site's call just before */
    uint64_t matrices;       /* seen calls that factor another matrix than that call did */

    /* Of the repeats that were seen. */
    uint64_t seen_repeats;
    uint64_t adjacent_repeats; /* of the site's previous product */
    uint64_t foreign_repeats;  /* of a product that another site computed */
    uint64_t added_repeats;    /* whose product was added to other values than before */
    uint64_t witnessed_calls;  /* with a claim that rests on a witnessed operand */
    uint64_t cache_bytes;
    uint64_t cache_results;

    DeltaTally deltas[DELTA_KIND_COUNT];
    WasteTally wastes[KIND_COUNT];
    uint64_t special_calls[FACTOR_COUNT]; /* by the factor that was special */
    /* For an example of each kind that lies between two calls: the other one's place. */
    char partners[KIND_INVERSE - KIND_TRANSPOSED + 1][REMARK_BYTES];
    char chain[REMARK_BYTES]; /* the sizes along a product of products, with x between */
    uint64_t watched[PLACE_COUNT][FATE_COUNT];
    DriftTally drifts[FACTOR_COUNT];
} Tally;

static inline uint64_t tally_working_calls(const Tally *tally) {
    return tally->calls - tally->idle_calls;
}

/* The calls that were the first of their process to factor their matrix. */
static inline double tally_first_factorings(const Tally *tally) {
    return (double)tally_working_calls(tally) - tally->repeats -
           tally->wastes[KIND_SAME_MATRIX].calls;
}

static inline double tally_delta_flops(const Tally *tally) {
    double flops = 0;
    for (DeltaKind kind = DELTA_ROWS; kind < DELTA_KIND_COUNT; kind++) {
        flops += tally->deltas[kind].flops;
    }
    return flops;
}

/* The time of what is reusable, and of the other waste that needs no rewrite. */
static inline double tally_needless_ns(const Tally *tally) {
    double ns = tally->reusable_ns;
    for (KindId kind = 0; kind < KIND_COUNT; kind++) {
        ns += KINDS[kind].is_rewrite ? 0 : tally->wastes[kind].ns;
    }
    return ns;
}

static inline double tally_reusable_flops(const Tally *tally) {
    return tally->repeat_flops + tally_delta_flops(tally);
}

#endif
