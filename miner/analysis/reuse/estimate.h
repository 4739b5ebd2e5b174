/* How much of a site's work is reusable, where only some of its calls were looked at?
 *
 * Calls that the shim looked at for certain count as they are. The others form a population that
 * was sampled twice. Bursts of consecutive calls give its share of frequent products, and of those
 * that return soon. Draws by content give the rate of repeats among all other products. */
#ifndef OPSCOPE_MINER_ANALYSIS_REUSE_ESTIMATE_H
#define OPSCOPE_MINER_ANALYSIS_REUSE_ESTIMATE_H

#include "core/base/map.h"
#include "miner/analysis/call_record.h"
#include "miner/analysis/tally.h"

typedef struct {
    uint64_t count;
    uint64_t latest;
} BurstCount;

/* What some sampled calls stand for. Their ns only weigh them against each other: one wait for a
 * processor must not tip a sample, so each call counts as the quickest of its size. */
typedef struct {
    double calls, flops, ns;
} SampledWork;

typedef struct {
    double flops, ns, reused_ns;
    double reused_flops[DELTA_KIND_COUNT];
    WasteTally copies;
} DeltaSample;

typedef struct {
    SampledWork all_but_one; /* of the calls that the first stands for */
    BurstCount bursts;
} Sighting;

typedef struct {
    double flops, repeat_flops;
} DrawnProduct;

/* A zeroed one is empty. */
typedef struct {
    CountRecord thinned; /* sampled for fingerprints, or only counted */
    struct {
        SampledWork all, repeats, frequent;
        SampledWork hidden_repeats;    /* behind first sights */
        Map sightings;                 /* of the products that a burst saw first */
        double compared, near_matches; /* calls with samples, and those of them that were near */
        WasteTally wastes[KIND_COUNT];
        BurstCount bursts;
        double latest_flops, squares; /* of the latest burst, and of each one's flops, summed */
    } sampled;
    /* Of products that were not yet frequent. */
    struct {
        SampledWork all, repeats;
        Map products;
        uint64_t longest_odds;
    } drawn;
    double repeat_ns; /* of the certain calls */
    /* Rows and slices, in calls that are no repeats. */
    Total examined_flops, examined_ns;
    struct {
        DeltaSample earlier, latest; /* bursts */
        uint64_t bursts;
        Total flops_since; /* the latest */
    } delta_sampled;
    float least_ns_per_flop[64]; /* by the highest bit of a call's FLOPs; 0 before the first */
} Estimator;

/* A part of one call that is waste. */
typedef struct {
    KindId kind;
    double flops_share, time_share;
} Claim;

typedef struct {
    bool repeat;
    unsigned occurrences; /* of its product before, as Product counts them */
    bool match;
    double same_matrix; /* a share of the call's FLOPs; 0 in a repeat, as the next is */
    Claim duplicate_rows;
    bool is_needless; /* a rewrite removes the product, and so takes the time of its old rows too */
} Outcome;

/* The share of a call that rows, columns or slices would save. */
static inline double delta_share(const CallRecord *call) {
    return call->reused ? (double)call->reused / (double)delta_extent(call->delta, call->shape) : 0;
}

/* Certain calls go straight into the tally; the rest follow in estimate_finish. */
void estimate_call(Estimator *estimator, const CallRecord *call, Outcome outcome, Tally *tally);

/* For a call that estimate_call has had, at any time before the finish. */
void estimate_waste(Estimator *estimator, const CallRecord *call, Claim claim, Tally *tally);

void estimate_count(Estimator *estimator, const CountRecord *calls);
void estimate_finish(const Estimator *estimator, Tally *tally);
void estimate_free(Estimator *estimator);

#endif
