#include "miner/findings/cache_gain.h"

#include "core/cache/payoff.h"

#include <math.h>

static const double LEAST_MENTIONED = 0.2;   /* of the edit's saving */
static const double LEAST_FOR_OPTION = 0.02; /* of the run */
static const double LEAST_SECONDS = 0.001;
static const double MOST_SAVED = 0.999;
/* Well within the default cap on most machines. */
static const double LIKELY_CAP = 1 << 30;

/* The averages of a site's calls. */
typedef struct {
    double calls;
    Payoff payoff;
} Typical;

static uint64_t whole_number(double value) {
    return (uint64_t)fmin(fmax(0, value), 0x1p60);
}

/* What is left of a saving once so many hits are paid for. The cache passes over poor ones. */
static double after_hits(double ns, double hits, Typical call) {
    Payoff hit = call.payoff;
    hit.saved_ns = whole_number(ratio(ns, hits));
    return pays_to_serve(hit) ? ns - hits * (double)hit_ns(hit.input_bytes, hit.output_bytes) : 0;
}

/* A site that shows repeats has its other results kept too, in vain, on pages that are dear. */
static double after_keeping(double ns, double results, Typical call) {
    double keeping = (double)keeping_ns(call.payoff.input_bytes, call.payoff.output_bytes);
    return fmax(0, ns - 2 * fmax(0, results) * keeping);
}

/* Unless a result is costly, the cache keeps it only when it comes a second time, or its own site
 * has shown repeats. */
static double gain_on_repeats(const Tally *tally, Typical call) {
    double ns = tally->reusable_ns * ratio(tally->repeat_flops, tally_reusable_flops(tally));
    double distinct = fmin(call.calls - tally->repeats, (double)tally->cache_results);
    double foreign =
        tally->repeats * ratio((double)tally->foreign_repeats, (double)tally->seen_repeats);
    double hits =
        fmax(0, tally->repeats - (pays_to_keep_unasked(call.payoff) ? 0 : distinct + foreign));
    hits *= 1 - ratio((double)tally->added_repeats, (double)tally->seen_repeats);
    hits *= fmin(1, LIKELY_CAP / fmax(1, (double)tally->cache_bytes));
    return after_keeping(after_hits(ns * ratio(hits, tally->repeats), hits, call),
                         call.calls - tally->repeats - distinct, call);
}

static double gain_on_factors(const Site *site, Typical call) {
    const WasteTally *waste = &site->tally.wastes[KIND_SAME_MATRIX];
    const Tally *tally = &site->tally;
    /* Where another site factors each matrix first, it is kept only here. */
    double misses =
        tally_first_factorings(tally) < 1
            ? call.calls * ratio((double)tally->matrices, (double)tally->fingerprinted_calls)
            : 1;
    double hits = traits_of(site->routine)->has_solver ? fmax(0, waste->calls - misses) : 0;
    return after_keeping(after_hits(waste->ns * ratio(hits, waste->calls), hits, call),
                         tally_first_factorings(tally) - 1, call);
}

/* The fixed factor is read twice: for its hash, and for the new lines. */
static double gain_on_lines(const Site *site, Typical call) {
    const Tally *tally = &site->tally;
    double rows = 0;
    double columns = 0;
    for (size_t i = 0; i < site->shapes.count; i++) {
        const CountRecord *calls = &site->shapes.items[i];
        rows += (double)calls->calls * (double)calls->shape.m;
        columns += (double)calls->calls * (double)calls->shape.n;
    }
    uint64_t site_ns = whole_number((double)tally->ns);
    bool finds_rows = pays_to_probe_lines(site_ns, whole_number(rows));
    bool finds_columns = pays_to_probe_lines(site_ns, whole_number(columns));
    double flops = (finds_rows ? tally->deltas[DELTA_ROWS].flops : 0) +
                   (finds_columns ? tally->deltas[DELTA_COLUMNS].flops : 0);
    /* A tally does not say on which side the copies are. */
    double copies_ns = finds_rows && finds_columns ? tally->wastes[KIND_DUPLICATE_ROWS].ns : 0;
    double ns = tally->reusable_ns * ratio(flops, tally_reusable_flops(tally)) + copies_ns;
    return is_matrix_by_matrix(site->routine)
               ? after_hits(ns, 2 * (call.calls - tally->repeats), call)
               : 0;
}

double cache_share(const Finding *finding, KindId kind, double ns, CacheGain *gain) {
    const Site *site = finding->site;
    const Tally *tally = &site->tally;
    double calls = (double)tally_working_calls(tally);
    /* A tally does not tell inputs from outputs. */
    uint64_t bytes = whole_number(ratio(tally->operand_bytes, calls));
    Typical call = {calls, {whole_number(ratio((double)tally->ns, calls)), bytes / 2, bytes / 2}};
    bool is_small = is_product(site->routine)
                        ? ratio((double)tally->flops, calls) <= 2 * SMALL_PRODUCT
                        : call.payoff.saved_ns < 10 * (uint64_t)LOOKUP_NS;
    if (kind == KIND_FILL) {
        return tally->served == 0;
    }
    if (KINDS[kind].is_rewrite || KINDS[kind].is_cause || is_small || bytes == 0 ||
        tally->served > 0 || tally->uncached_calls > 0) {
        return 0;
    }
    if (kind == KIND_ACROSS) {
        double filing = (double)filing_ns(bytes / 2, bytes / 2);
        gain->needs_folder = true;
        return pays_to_file(call.payoff) ? fmax(0, 1 - ratio(calls * filing, ns)) : 0;
    }
    double exact = gain_on_repeats(tally, call) + gain_on_factors(site, call);
    double rounded = gain_on_lines(site, call);
    gain->needs_rounding |= rounded > exact;
    return fmin(1, ratio(rounded > exact ? rounded + exact : exact, ns));
}

const char *serving_command(const Target *target) {
    const CacheGain *gain = &target->cache;
    if (gain->seconds < LEAST_SECONDS || gain->seconds < LEAST_MENTIONED * target->seconds) {
        return NULL;
    }
    if (gain->needs_folder) {
        return "run --cache DIR";
    }
    return gain->needs_rounding ? "run --allow-rounding" : "run";
}

/* What repeats is the cache's to claim. */
static double faster_share(const Findings *findings, const Finding *finding, Level level) {
    const Site *site = finding->site;
    double left = 1 - share_of(tally_needless_ns(&site->tally), (double)site->tally.ns);
    double ns = left * faster_saved_ns(&site->faster, &site->shapes, level);
    return ns > 0 ? findings_program_share(findings, &site->tally, ns) : 0;
}

RunGain program_run_gain(const Findings *findings) {
    double run_seconds = findings->program.seconds;
    double folder_seconds = 0;
    for (const Target *it = findings->targets; it < findings->targets + findings->target_count;
         it++) {
        folder_seconds += it->cache.needs_folder ? it->cache.seconds : 0;
    }
    RunGain gain = {.needs_folder = folder_seconds >= LEAST_FOR_OPTION * run_seconds};
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        double share = 0;
        for (size_t i = 0; i < findings->target_count; i++) {
            const CacheGain *cache = &findings->targets[i].cache;
            bool is_allowed =
                cache->needs_rounding <= level && cache->needs_folder <= gain.needs_folder;
            share += is_allowed ? ratio(cache->seconds, run_seconds) : 0;
        }
        for (size_t i = 0; i < findings->site_count; i++) {
            share += faster_share(findings, &findings->sites[i], level);
        }
        gain.shares[level] = isnan(run_seconds) ? NAN : fmin(share, MOST_SAVED);
    }
    return gain;
}

bool level_pays(const RunGain *gain, Level level) {
    return gain->shares[level] - (level > 0 ? gain->shares[level - 1] : 0) >= LEAST_FOR_OPTION;
}
