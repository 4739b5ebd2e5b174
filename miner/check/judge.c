#include "miner/check/judge.h"

#include "miner/base/units.h"
#include "miner/check/missing_work.h"
#include "miner/check/notes.h"
#include "miner/check/phrases.h"

#include <math.h>
#include <stdlib.h>

/* How much lower and higher a figure might really be. */
typedef struct {
    double below, above;
} Margin;

void judgement_check_input(Judgement *judgement, const Findings *findings) {
    const Mining *mining = findings->mining;
    for (size_t i = 0; i < mining->gaps.count; i++) {
        add_note(&judgement->problems, "Incomplete: %s", mining->gaps.items[i]);
    }
    if (findings->calls == 0 && mining->gaps.count == 0) {
        Text problem = {0};
        text_add(&problem, "Empty: no BLAS call was recorded in ");
        add_input_names(findings, &problem);
        text_add(&problem, ".");
        add_sentence(&judgement->problems, &problem);
    }
}

static double percent_of(double part, double whole) {
    if (whole > 0) {
        return 100 * part / whole;
    }
    return part > 0 ? INFINITY : 0;
}

/* A figure that is exactly at its limit passes, however the division rounds. */
static bool exceeds(double percent, double allowed) {
    return percent > allowed * (1 + 1e-12);
}

static Margin margin_of(const Change *change, Limit limit) {
    const Finding *before = limit == LIMIT_REUSABLE ? NULL : change->sides[SIDE_BASELINE];
    const Finding *after = change->sides[SIDE_CURRENT];
    Margin margin = {0};
    if (limit_measure(limit) != MEASURE_REUSABLE ||
        (limit != LIMIT_REUSABLE && has_same_sample(change))) {
        return margin;
    }
    if (after) {
        margin = (Margin){after->site->tally.error_below, after->site->tally.error_above};
    }
    if (before) {
        margin.below += before->site->tally.error_above;
        margin.above += before->site->tally.error_below;
        double across =
            before->site->tally.worker_error + (after ? after->site->tally.worker_error : 0);
        margin = (Margin){margin.below + across, margin.above + across};
    }
    return margin;
}

static double amount_of(const Change *change, Limit limit) {
    if (limit == LIMIT_REUSABLE) {
        return (double)change->amounts.of[SIDE_CURRENT][MEASURE_REUSABLE];
    }
    return (limit == LIMIT_FLOPS_FALL ? -1 : 1) * change_in(change, limit_measure(limit));
}

static double site_rise_percent(const Change *change) {
    return percent_of(change->net_flops_rise,
                      (double)change->amounts.of[SIDE_BASELINE][MEASURE_FLOPS]);
}

/* Any recording that looks at every call finds the repeats within one thread and site. */
static bool has_only_plain_repeats(const Finding *finding) {
    const Tally *tally = &finding->site->tally;
    return tally->fingerprinted_flops == tally->flops && tally->foreign_repeats == 0 &&
           !tally->is_shared && tally_delta_flops(tally) == 0;
}

/* A script's line may reach one routine both as linked and through a library's handle. */
static bool is_script_with_more_calls(const Site *older, const Site *newer) {
    return newer->tally.calls > older->tally.calls && newer->stack.count > 0 &&
           frame_language(&newer->stack.frames[0]) != LANGUAGE_NATIVE;
}

/* Whether the program may be the same, and one side's recording have missed the difference. */
static bool may_be_missed(const Judgement *judgement, const Change *change, Limit limit) {
    if (limit == LIMIT_REUSABLE) {
        return false;
    }
    bool misses_before = judgement->sides[SIDE_BASELINE]->mining->coverage.misses_calls;
    if (misses_before == judgement->sides[SIDE_CURRENT]->mining->coverage.misses_calls) {
        return false;
    }
    const Finding *older = change->sides[misses_before ? SIDE_BASELINE : SIDE_CURRENT];
    const Finding *newer = change->sides[misses_before ? SIDE_CURRENT : SIDE_BASELINE];
    if (!older || !newer) {
        return !older;
    }
    return is_script_with_more_calls(older->site, newer->site) ||
           (limit == LIMIT_REUSABLE_RISE &&
            !(has_only_plain_repeats(older) && has_only_plain_repeats(newer)));
}

static void measure_limit(const Judgement *judgement, Ruling *ruling) {
    const Comparison *comparison = &judgement->comparison;
    Limit limit = ruling->limit;
    Margin margin = {0};
    double steepest = 0;
    double steepest_known = 0;
    double amount = 0;
    for (size_t i = 0; i < comparison->count; i++) {
        const Change *change = &comparison->changes[i];
        if (change->kind != CHANGE_IGNORED) {
            Margin part = margin_of(change, limit);
            bool is_known = !may_be_missed(judgement, change, limit);
            double doubt = is_known ? 0 : fmax(0, amount_of(change, limit));
            ruling->needs_new_baseline |= doubt > 0;
            margin.below += fmax(part.below, doubt);
            margin.above += part.above;
            amount += amount_of(change, limit);
            steepest = fmax(steepest, site_rise_percent(change));
            steepest_known = fmax(steepest_known, is_known ? site_rise_percent(change) : 0);
        }
    }
    if (limit == LIMIT_SITE_RISE) {
        ruling->found = ruling->highest = steepest;
        ruling->lowest = steepest_known;
        return;
    }
    Side side = limit == LIMIT_REUSABLE ? SIDE_CURRENT : SIDE_BASELINE;
    double whole = (double)comparison->totals.of[side][limit_whole(limit)];
    ruling->found = percent_of(amount, whole);
    ruling->lowest = percent_of(amount - margin.below, whole);
    ruling->highest = percent_of(amount + margin.above, whole);
}

static bool is_cause(const Change *change, const Ruling *ruling) {
    if (change->kind == CHANGE_IGNORED) {
        return false;
    }
    if (ruling->limit == LIMIT_SITE_RISE) {
        return exceeds(site_rise_percent(change), ruling->allowed);
    }
    Margin margin = margin_of(change, ruling->limit);
    return amount_of(change, ruling->limit) > 0 ||
           (ruling->status == STATUS_UNDECIDED && margin.below + margin.above > 0);
}

static int by_falling_amount(const void *left, const void *right) {
    const Cause *a = left;
    const Cause *b = right;
    if (a->amount != b->amount) {
        return a->amount > b->amount ? -1 : 1;
    }
    return (a->change > b->change) - (a->change < b->change);
}

static void find_causes(const Comparison *comparison, Ruling *ruling) {
    ruling->causes = allocate(comparison->count, sizeof(Cause));
    for (size_t i = 0; i < comparison->count; i++) {
        const Change *change = &comparison->changes[i];
        if (is_cause(change, ruling)) {
            ruling->causes[ruling->cause_count++] =
                (Cause){change, amount_of(change, ruling->limit)};
        }
    }
    qsort(ruling->causes, ruling->cause_count, sizeof(Cause), by_falling_amount);
}

static Ruling rule_on(const Judgement *judgement, Limit limit, double allowed) {
    Ruling ruling = {.limit = limit, .status = STATUS_UNDECIDED, .allowed = allowed};
    for (Side side = limit == LIMIT_REUSABLE ? SIDE_CURRENT : 0; side < SIDE_COUNT; side++) {
        if (!knows_measure(judgement->sides[side], limit_measure(limit))) {
            ruling.found = ruling.lowest = ruling.highest = NAN;
            ruling.sentence = phrase_unknown(limit, judgement->sides[side]);
            return ruling;
        }
    }
    measure_limit(judgement, &ruling);
    if (exceeds(ruling.lowest, allowed)) {
        ruling.status = STATUS_FAILED;
    } else if (!exceeds(ruling.highest, allowed)) {
        ruling.status = STATUS_PASSED;
    }
    if (ruling.status != STATUS_PASSED) {
        find_causes(&judgement->comparison, &ruling);
    }
    ruling.sentence = phrase_ruling(&ruling);
    return ruling;
}

static void look_for_missing_work(Judgement *judgement) {
    StringSet *problems = &judgement->problems;
    find_missing_ranks(judgement->sides, problems);
    if (problems->count > 0) {
        add_note(problems, "Name every file of the run. If it is meant to be smaller, save the "
                           "baseline again.");
    }
    find_new_failures(judgement->sides, &judgement->comparison.totals, problems);
    if (judgement->comparison.unlisted == judgement->comparison.count) {
        add_note(problems, "Nothing to compare: all calls are of or inside routines that only "
                           "one run recorded. Record and save the baseline again.");
    }
}

void judge_run(Judgement *judgement, const Rules *rules) {
    if (judgement->problems.count == 0) {
        compare(judgement->sides, &rules->ignored_patterns, &judgement->comparison);
        look_for_missing_work(judgement);
    }
    if (judgement->problems.count > 0) {
        comparison_free(&judgement->comparison);
        judgement->status = STATUS_UNDECIDED;
        return;
    }
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (isnan(rules->percent[limit])) {
            continue;
        }
        Ruling ruling = rule_on(judgement, limit, rules->percent[limit]);
        judgement->rulings[judgement->ruling_count++] = ruling;
        if (ruling.status != STATUS_PASSED && judgement->status != STATUS_FAILED) {
            judgement->status = ruling.status;
        }
    }
    add_notes(judgement);
}
