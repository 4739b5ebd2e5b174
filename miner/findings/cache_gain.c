#include "miner/findings/cache_gain.h"

#include "core/cache/costs.h"

#include <math.h>

static const double LEAST_MENTIONED = 0.2; /* of the edit's saving */
static const double LEAST_SECONDS = 0.001;
/* Well within the default cap on most machines. */
static const double LIKELY_CAP = 1 << 30;

/* The averages of a site's calls. */
typedef struct {
    double calls, ns;
    uint64_t bytes;
} Typical;

/* What is left of a saving once so many hits are paid for. The cache passes over poor ones. */
static double after_hits(double ns, double hits, Typical call) {
    double left = ns - hits * (double)hit_ns(call.bytes, 0);
    return left > ns / 4 ? left : 0;
}

/* Unless a result is costly, the cache keeps it only when it comes a second time. */
static double gain_on_repeats(const Tally *tally, Typical call) {
    double ns = tally->reusable_ns * ratio(tally->repeat_flops, tally_reusable_flops(tally));
    bool is_costly = call.ns >= COSTLY_RATIO * (double)keeping_ns(call.bytes / 2, call.bytes / 2);
    double distinct = fmin(call.calls - tally->repeats, (double)tally->cache_results);
    double hits = fmax(0, tally->repeats - (is_costly ? 0 : distinct));
    hits *= fmin(1, LIKELY_CAP / fmax(1, (double)tally->cache_bytes));
    return after_hits(ns * ratio(hits, tally->repeats), hits, call);
}

static double gain_on_factors(const Site *site, Typical call) {
    const WasteTally *waste = &site->tally.wastes[WASTE_SAME_MATRIX];
    bool keeps_factors = site->routine.family == FAMILY_GESV || site->routine.family == FAMILY_POSV;
    double hits = keeps_factors ? fmax(0, waste->calls - 1) : 0;
    return after_hits(waste->ns * ratio(hits, waste->calls), hits, call);
}

/* The fixed factor is read twice: for its hash, and for the new lines. */
static double gain_on_lines(const Site *site, Typical call) {
    const Tally *tally = &site->tally;
    const WasteTally *copies = &tally->wastes[WASTE_DUPLICATE_ROWS];
    double flops = tally->deltas[DELTA_ROWS].flops + tally->deltas[DELTA_COLUMNS].flops;
    double ns = tally->reusable_ns * ratio(flops, tally_reusable_flops(tally)) + copies->ns;
    return site->routine.family == FAMILY_GEMM
               ? after_hits(ns, 2 * (call.calls - tally->repeats), call)
               : 0;
}

double cache_share(const Finding *finding, Pattern kind, double ns, CacheGain *gain) {
    const Site *site = finding->site;
    const Tally *tally = &site->tally;
    double calls = (double)tally_working_calls(tally);
    Typical call = {calls, ratio((double)tally->ns, calls),
                    (uint64_t)fmin(ratio(tally->operand_bytes, calls), 0x1p60)};
    bool is_small = is_product(site->routine)
                        ? ratio((double)tally->flops, calls) <= 2 * SMALL_PRODUCT
                        : call.ns < 10 * LOOK_NS;
    if (kind >= FIRST_REWRITE_PATTERN || is_small || call.bytes == 0 || tally->served > 0) {
        return 0;
    }
    if (kind == PATTERN_ACROSS) {
        double filing = (double)filing_ns(call.bytes / 2, call.bytes / 2);
        gain->needs_folder = true;
        return call.ns >= FILED_RATIO * filing ? fmax(0, 1 - ratio(calls * filing, ns)) : 0;
    }
    double exact = gain_on_repeats(tally, call) + gain_on_factors(site, call);
    double rounded = gain_on_lines(site, call);
    gain->needs_rounding |= rounded > exact;
    return fmin(1, ratio(rounded > exact ? rounded + exact : exact, ns));
}

const char *cache_command(const Target *target) {
    const CacheGain *gain = &target->cache;
    if (gain->seconds < LEAST_SECONDS || gain->seconds < LEAST_MENTIONED * target->seconds) {
        return "";
    }
    if (gain->needs_folder) {
        return "opscope-run --cache DIR";
    }
    return gain->needs_rounding ? "opscope-run --allow-rounding" : "opscope-run";
}
