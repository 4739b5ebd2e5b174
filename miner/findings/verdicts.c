#include "miner/findings/verdicts.h"

#include <math.h>

static const double LEAST_REUSABLE = 0.05;
/* A formula does the same in most of its calls. In a few, a result may fit by chance. */
static const double LEAST_CONDITIONAL = 0.3;
static const double LEAST_RECUR = 0.2;
static const double MOST_DRIFT = 0.3;
/* A few close pairs among many unrelated calls say nothing about the site. */
static const double LEAST_DRIFTING_CALLS = 0.2;
/* The share of the repeats that one cause must explain to be named as their kind. */
static const double NEARLY_ALL = 0.9;

static KindId kind_of_repeats(const Tally *tally) {
    double seen = (double)tally->seen_repeats;
    double foreign = (double)tally->foreign_repeats;
    if (foreign > seen / 2) {
        return KIND_DUPLICATE;
    }
    bool are_adjacent = (double)tally->adjacent_repeats >= NEARLY_ALL * (seen - foreign);
    /* An iteration that has converged repeats too, but must stay in its loop. */
    bool can_move = are_adjacent && tally->cache_results <= 1 && tally->changing_calls == 0;
    return can_move ? KIND_INVARIANT : KIND_RECURRING;
}

static KindId kind_of_delta(const Tally *tally) {
    DeltaKind largest = largest_delta(tally);
    const DeltaTally *delta = &tally->deltas[largest];
    if (largest != DELTA_ROWS && largest != DELTA_COLUMNS) {
        return KIND_SLICES;
    }
    return delta->grew >= 2 && delta->grew > 2 * delta->shrank ? KIND_GROWING : KIND_OVERLAP;
}

static void judge_reuse(Finding *finding) {
    const Tally *tally = &finding->site->tally;
    double needless = finding->reusable;
    KindId larger = KIND_NONE; /* than what is reusable */
    for (KindId kind = 0; kind < KIND_COUNT; kind++) {
        double share = KINDS[kind].is_rewrite ? 0 : finding->wastes[kind].share;
        needless = fmin(1, needless + share);
        larger = !larger && share > finding->reusable ? kind : larger;
    }
    if (needless < LEAST_REUSABLE) {
        return;
    }
    double whole = tally->repeat_flops + tally->wastes[KIND_SAME_MATRIX].flops;
    double in_part = tally_delta_flops(tally) + tally->wastes[KIND_DUPLICATE_ROWS].flops;
    KindId reuse = whole > in_part ? kind_of_repeats(tally) : kind_of_delta(tally);
    finding->verdict = whole > in_part ? VERDICT_MEMOIZE : VERDICT_DELTA;
    finding->kind = larger ? larger : reuse;
    finding->exact = true;
    finding->savings = finding->cost_share * needless;
    finding->seconds_saved = tally_needless_ns(tally) / 1e9;
}

static void judge_rewrite(Finding *finding, KindId kind) {
    Waste *waste = &finding->wastes[kind];
    Sureness sureness = KINDS[kind].sureness;
    /* Old rows may have most of the FLOPs of a product that can go altogether. */
    bool is_hidden = kind_removes_product(kind) && finding->verdict == VERDICT_DELTA;
    if (!is_hidden &&
        waste->share < (sureness == SURE_CONDITIONAL ? LEAST_CONDITIONAL : LEAST_REUSABLE)) {
        *waste = (Waste){0};
    }
    if (waste->share == 0 || sureness == SURE_SAMPLED) {
        return;
    }
    finding->verdict = finding->exact ? finding->verdict : VERDICT_REWRITE;
    if (finding->verdict == VERDICT_REWRITE &&
        waste->share > finding->wastes[finding->kind].share) {
        finding->kind = kind;
    }
    finding->exact = true;
    finding->savings += waste_savings(finding, kind);
    finding->seconds_saved += waste->ns / 1e9;
}

static void judge_approximately(Finding *finding, const DriftTally *drift) {
    double drifting =
        ratio((double)drift->changed_pairs, (double)finding->site->tally.fingerprinted_calls);
    if (finding->recur > LEAST_RECUR) {
        finding->verdict = VERDICT_MEMOIZE;
        finding->kind = KIND_NEAR;
        finding->savings = finding->cost_share * finding->recur;
    } else if (finding->drift < MOST_DRIFT && drifting >= LEAST_DRIFTING_CALLS) {
        finding->verdict = VERDICT_DELTA;
        finding->kind = KIND_DRIFT;
        finding->savings = finding->cost_share * (1 - finding->drift);
    }
}

static void judge(Finding *finding, const DriftTally *drift) {
    judge_reuse(finding);
    for (KindId kind = 0; kind < KIND_COUNT; kind++) {
        if (KINDS[kind].is_rewrite) {
            judge_rewrite(finding, kind);
        }
    }
    if (!finding->exact) {
        judge_approximately(finding, drift);
    }
    /* An exact edit may leave no result to be read. */
    for (KindId kind = 0; kind < KIND_COUNT && finding->exact; kind++) {
        if (KINDS[kind].sureness == SURE_SAMPLED) {
            finding->wastes[kind] = (Waste){0};
        }
    }
}

Finding judge_site(const Site *site, const Findings *totals) {
    const Tally *tally = &site->tally;
    const DriftTally *drift = &tally->drifts[drifting_factor(tally->drifts)];
    double flops = (double)tally->flops;
    double calls = (double)tally_working_calls(tally);
    double reusable = tally_reusable_flops(tally);
    Finding finding = {
        .site = site,
        .seconds = (double)tally->ns / 1e9,
        .coverage = flops > 0 ? share_of((double)tally->fingerprinted_flops, flops) : 1,
        .repeats = count_of(fmin(tally->repeats, calls - (tally->foreign_repeats == 0))),
        .recur = share_of(tally->matches, calls - (double)tally->first_calls),
        .tolerance = totals->mining->options.tolerance,
        .drift = drift->pairs > 0 ? drift->distance / (double)drift->pairs : NAN,
        .reusable = share_of(reusable, flops),
        .reusable_low = share_of(fmax(0, reusable - tally->error_below), flops),
        .reusable_high = share_of(reusable + tally->error_above + tally->unknown_flops, flops),
        .repeats_across_processes = count_of(fmin(tally->across.calls, calls - tally->repeats)),
        .estimated = tally->fingerprinted_flops < tally->flops || tally->error_below > 0,
        .witnessed = tally->witnessed_calls > 0,
    };
    for (KindId kind = 0; kind < KIND_COUNT; kind++) {
        const WasteTally *waste = &tally->wastes[kind];
        finding.wastes[kind] = (Waste){waste->calls, share_of(waste->flops, flops), waste->ns};
    }
    finding.cost_share = findings_cost_share(totals, flops, finding.seconds);
    judge(&finding, drift);
    return finding;
}
