#include "miner/check/notes.h"

#include "miner/base/units.h"

#include <math.h>
#include <stdlib.h>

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

static void note_unlisted(Judgement *judgement) {
    size_t unlisted = judgement->comparison.unlisted;
    if (unlisted > 0) {
        add_note(&judgement->notes,
                 "%s site%s left out, of or inside routines that only one run recorded. Record "
                 "both runs with this opscope, and save the baseline again, to cover them.",
                 show_count(unlisted).text, unlisted == 1 ? " is" : "s are");
    }
}

static void note_shared_rows(Judgement *judgement) {
    const Comparison *comparison = &judgement->comparison;
    for (size_t i = 0; i < comparison->count; i++) {
        const Change *change = &comparison->changes[i];
        if (change->kind != CHANGE_IGNORED && is_shared(change) &&
            tally_delta_flops(&latest_finding(change)->site->tally) > 0) {
            string_set_add(&judgement->notes,
                           "Where threads or processes share a site's work, only whole repeats are "
                           "compared: the rows that each has seen depend on their schedule.");
        }
    }
}

static void note_fall(Judgement *judgement) {
    const Amounts *totals = &judgement->comparison.totals;
    double unexplained =
        -rise_of(totals, MEASURE_FLOPS) + fmin(0, rise_of(totals, MEASURE_REUSABLE));
    if (unexplained > (double)totals->of[SIDE_BASELINE][MEASURE_FLOPS] / 100) {
        string_set_add(
            &judgement->notes,
            "Fewer FLOPs need not be a saving: work that has left BLAS and LAPACK, as for "
            "Fortran's matmul or a loop, is not seen and may be far slower. "
            "--max-flops-fall fails on that.");
    }
}

/* By their files' names, which are all that a summary keeps. */
static char *library_names(const Mining *mining) {
    StringSet names = {0};
    for (size_t i = 0; i < mining->libraries.count; i++) {
        string_set_add(&names, base_name(mining->libraries.items[i]));
    }
    Text list = {0};
    for (const char *previous = "", *next = ""; next; previous = next) {
        next = NULL;
        for (size_t i = 0; i < names.count; i++) {
            const char *name = names.items[i];
            next = strcmp(name, previous) > 0 && (!next || strcmp(name, next) < 0) ? name : next;
        }
        text_format(&list, "%s%s", next && list.length > 0 ? ", " : "", next ? next : "");
    }
    string_set_free(&names);
    return text_release(&list);
}

static void note_other_library(Judgement *judgement) {
    const Mining *baseline = judgement->sides[SIDE_BASELINE]->mining;
    const Mining *current = judgement->sides[SIDE_CURRENT]->mining;
    char *before = library_names(baseline);
    char *now = library_names(current);
    /* An unlisted routine may bring a library of its own. */
    bool is_seen_better = judgement->comparison.unlisted > 0 && strstr(now, before);
    if (before[0] && now[0] && strcmp(before, now) != 0 && !is_seen_better) {
        add_note(&judgement->notes,
                 "The BLAS library has changed from %s to %s. FLOPs do not show its speed.", before,
                 now);
    }
    free(before);
    free(now);
}

static void note_accepted_failures(Judgement *judgement) {
    const Mining *baseline = judgement->sides[SIDE_BASELINE]->mining;
    const Roster *now = &judgement->sides[SIDE_CURRENT]->mining->roster;
    for (size_t i = 0; i < now->failure_count; i++) {
        Text failure = {0};
        add_failure_phrase(&now->failures[i], &failure);
        add_note(&judgement->notes, "The program %s%s", text_string(&failure),
                 baseline->coverage.misses_exits
                     ? ". The baseline is too old to hold a status, but has the same work."
                     : ", as the baseline's did.");
        text_free(&failure);
    }
}

/* With no baseline, a rank that calls no BLAS looks like one whose file was left out. */
static void note_idle_ranks(Judgement *judgement) {
    const Roster *now = &judgement->sides[SIDE_CURRENT]->mining->roster;
    if (!now->is_partial && now->ranks.count < now->world_size) {
        add_note(&judgement->notes,
                 "Work comes from %s of this job's %s ranks. Is a trace missing?",
                 show_count(now->ranks.count).text, show_count(now->world_size).text);
    }
}

void add_notes(Judgement *judgement) {
    const Findings *baseline = judgement->sides[SIDE_BASELINE];
    const Mining *current = judgement->sides[SIDE_CURRENT]->mining;
    const StringSet *unused = &judgement->comparison.unused_patterns;
    if (baseline && current->processes < baseline->mining->processes) {
        add_note(&judgement->notes,
                 "This run has %s of the baseline's %s processes. Is a trace missing?",
                 show_count(current->processes).text, show_count(baseline->mining->processes).text);
    }
    note_same_samples(judgement);
    if (baseline) {
        note_accepted_failures(judgement);
        note_unlisted(judgement);
        note_shared_rows(judgement);
        note_fall(judgement);
        note_other_library(judgement);
    } else {
        note_idle_ranks(judgement);
    }
    for (size_t i = 0; i < unused->count; i++) {
        add_note(&judgement->notes, "--ignore \"%s\" matches no site.", unused->items[i]);
    }
    for (size_t i = 0; i < current->notes.count; i++) {
        add_note(&judgement->notes, "%s", current->notes.items[i]);
    }
}
