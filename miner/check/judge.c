#include "miner/check/judge.h"

#include "miner/base/units.h"
#include "miner/check/phrases.h"

#include <math.h>
#include <stdlib.h>

/* How much lower and higher a figure might really be. */
typedef struct {
    double below, above;
} Margin;

static void add_printable(StringSet *sentences, const char *sentence) {
    Text printable = {0};
    text_add_printable(&printable, sentence);
    string_set_add(sentences, text_string(&printable));
    text_free(&printable);
}

/* Leaves the text empty. */
static void add_sentence(StringSet *sentences, Text *sentence) {
    add_printable(sentences, text_string(sentence));
    text_free(sentence);
}

void judgement_add_problem(Judgement *judgement, const char *sentence) {
    add_printable(&judgement->problems, sentence);
}

void judgement_vet(Judgement *judgement, const Findings *findings) {
    const Mining *mining = findings->mining;
    Text problem = {0};
    for (size_t i = 0; i < mining->gaps.count; i++) {
        text_format(&problem, "Incomplete: %s", mining->gaps.items[i]);
        add_sentence(&judgement->problems, &problem);
    }
    if (findings->calls == 0 && mining->gaps.count == 0) {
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

/* The shim samples the same calls in every run. Where they gave the same answer twice, the two
 * errors are one and the same. */
static bool has_same_sample(const Change *change) {
    if (!change->sides[SIDE_BASELINE] || !change->sides[SIDE_CURRENT]) {
        return false;
    }
    if (change->has_same_reuse) {
        return true;
    }
    const Tally *before = &change->sides[SIDE_BASELINE]->site->tally;
    const Tally *after = &change->sides[SIDE_CURRENT]->site->tally;
    return before->calls == after->calls && before->flops == after->flops &&
           before->fingerprinted_flops > 0 && after->fingerprinted_flops > 0 &&
           rise_of(&change->amounts, MEASURE_REUSABLE) == 0;
}

static Margin margin_of(const Change *change, Limit limit) {
    const Finding *before = limit == LIMIT_REUSABLE ? NULL : change->sides[SIDE_BASELINE];
    const Finding *after = change->sides[SIDE_CURRENT];
    Margin margin = {0};
    if (limit_measure(limit) != MEASURE_REUSABLE || (before && has_same_sample(change))) {
        return margin;
    }
    if (after) {
        margin = (Margin){after->site->tally.error_below, after->site->tally.error_above};
    }
    if (before) {
        margin.below += before->site->tally.error_above;
        margin.above += before->site->tally.error_below;
    }
    return margin;
}

static double amount_of(const Change *change, Limit limit) {
    return limit == LIMIT_REUSABLE ? (double)change->amounts.of[SIDE_CURRENT][MEASURE_REUSABLE]
                                   : change_in(change, limit_measure(limit));
}

static double site_rise_percent(const Change *change) {
    return percent_of(change->net_flops_rise,
                      (double)change->amounts.of[SIDE_BASELINE][MEASURE_FLOPS]);
}

static void measure_limit(const Comparison *comparison, Ruling *ruling) {
    Limit limit = ruling->limit;
    Measure measure = limit_measure(limit);
    Margin margin = {0};
    double steepest = 0;
    double excused = 0; /* the part of the totals' rise that counts as none */
    for (size_t i = 0; i < comparison->count; i++) {
        const Change *change = &comparison->changes[i];
        if (change->kind != CHANGE_IGNORED) {
            Margin part = margin_of(change, limit);
            margin.below += part.below;
            margin.above += part.above;
            excused += rise_of(&change->amounts, measure) - change_in(change, measure);
            steepest = fmax(steepest, site_rise_percent(change));
        }
    }
    if (limit == LIMIT_SITE_RISE) {
        ruling->found = ruling->lowest = ruling->highest = steepest;
        return;
    }
    Side side = limit == LIMIT_REUSABLE ? SIDE_CURRENT : SIDE_BASELINE;
    double whole = (double)comparison->totals.of[side][limit_whole(limit)];
    double amount = limit == LIMIT_REUSABLE ? (double)comparison->totals.of[SIDE_CURRENT][measure]
                                            : rise_of(&comparison->totals, measure) - excused;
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
    measure_limit(&judgement->comparison, &ruling);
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

static void note_same_samples(Judgement *judgement) {
    const Comparison *comparison = &judgement->comparison;
    for (size_t i = 0; i < comparison->count; i++) {
        const Change *change = &comparison->changes[i];
        if (change->kind != CHANGE_IGNORED && latest_finding(change)->estimated &&
            has_same_sample(change)) {
            string_set_add(&judgement->notes,
                           "Some reuse figures are estimates. Sites whose sampled calls agree with "
                           "the baseline's count as unchanged. OPSCOPE_DETAIL=full looks at every "
                           "call.");
            return;
        }
    }
}

static void note_older_format(Judgement *judgement) {
    unsigned before = mining_sight(judgement->sides[SIDE_BASELINE]->mining);
    unsigned now = mining_sight(judgement->sides[SIDE_CURRENT]->mining);
    size_t unseen = judgement->comparison.unseen;
    if (unseen == 0) {
        return;
    }
    Text note = {0};
    text_format(&note,
                "%s was recorded in format %d.%u, which saw fewer calls, so %s site%s left out. %s",
                before < now ? "The baseline" : "This run", TRACE_MAJOR_VERSION,
                before < now ? before : now, show_count(unseen).text, unseen == 1 ? " is" : "s are",
                before < now ? "Record and save the baseline again to cover them."
                             : "Record it again with this opscope to cover them.");
    add_sentence(&judgement->notes, &note);
}

static void note_older_reuse(Judgement *judgement) {
    const Comparison *comparison = &judgement->comparison;
    unsigned before = mining_sight(judgement->sides[SIDE_BASELINE]->mining);
    bool is_older = before < mining_sight(judgement->sides[SIDE_CURRENT]->mining);
    for (size_t i = 0; is_older && i < comparison->count; i++) {
        const Change *change = &comparison->changes[i];
        if (change->has_same_reuse && rise_of(&change->amounts, MEASURE_REUSABLE) > 0) {
            string_set_add(&judgement->notes,
                           "Reuse that the baseline's older format could not show is left out. "
                           "Record and save the baseline again to cover it.");
        }
    }
}

static void add_notes(Judgement *judgement) {
    const Findings *baseline = judgement->sides[SIDE_BASELINE];
    const Mining *current = judgement->sides[SIDE_CURRENT]->mining;
    const StringSet *unused = &judgement->comparison.unused_patterns;
    Text note = {0};
    if (baseline && current->processes < baseline->mining->processes) {
        text_format(&note, "This run has %s of the baseline's %s processes. Is a trace missing?",
                    show_count(current->processes).text,
                    show_count(baseline->mining->processes).text);
        add_sentence(&judgement->notes, &note);
    }
    note_same_samples(judgement);
    if (baseline) {
        note_older_format(judgement);
        note_older_reuse(judgement);
    }
    for (size_t i = 0; i < unused->count; i++) {
        text_format(&note, "--ignore \"%s\" matches no site.", unused->items[i]);
        add_sentence(&judgement->notes, &note);
    }
    for (size_t i = 0; i < current->notes.count; i++) {
        add_printable(&judgement->notes, current->notes.items[i]);
    }
}

void judge_run(Judgement *judgement, const Rules *rules) {
    if (judgement->problems.count > 0) {
        judgement->status = STATUS_UNDECIDED;
        return;
    }
    compare(judgement->sides, &rules->ignored_patterns, &judgement->comparison);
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
