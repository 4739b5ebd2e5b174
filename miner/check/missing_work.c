#include "miner/check/missing_work.h"

#include "miner/base/rank_list.h"
#include "miner/base/units.h"
#include "miner/check/judgement.h"

/* An older baseline may well have failed in the same way, if the work is the very same. */
static bool may_be_unchanged(const Findings *baseline, const Amounts *totals) {
    return baseline && baseline->mining->coverage.misses_exits &&
           rise_of(totals, MEASURE_CALLS) == 0 && rise_of(totals, MEASURE_FLOPS) == 0;
}

static void add_baselines_ending(const Mining *baseline, uint64_t failed_runs, Text *sentence) {
    if (baseline->coverage.misses_exits) {
        text_add(sentence,
                 ", and its work differs from a baseline that is too old to hold a status");
    } else if (failed_runs > 0) {
        text_format(sentence, ", as only %s of the baseline's did", show_count(failed_runs).text);
    } else {
        text_add(sentence, ", unlike the baseline's");
    }
}

void find_new_failures(const Findings *const sides[SIDE_COUNT], const Amounts *totals,
                       StringSet *sentences) {
    const Findings *baseline = sides[SIDE_BASELINE];
    const Roster *now = &sides[SIDE_CURRENT]->mining->roster;
    for (size_t i = 0; i < now->failure_count && !may_be_unchanged(baseline, totals); i++) {
        const Failure *failure = &now->failures[i];
        uint64_t before =
            baseline ? roster_failed_runs(&baseline->mining->roster, failure->exit) : 0;
        if (failure->runs > before) {
            Text sentence = {0};
            text_add(&sentence, "Failed run: the program ");
            add_failure_phrase(failure, &sentence);
            if (baseline) {
                add_baselines_ending(baseline->mining, before, &sentence);
            }
            text_add(&sentence, ".");
            add_sentence(sentences, &sentence);
        }
    }
}

static uint64_t idle_ranks(const Roster *roster) {
    return roster->world_size > roster->ranks.count ? roster->world_size - roster->ranks.count : 0;
}

static uint64_t distinct_processes(const Mining *mining) {
    return mining->processes - mining->roster.repeated_processes;
}

/* A larger job can lack the files of several ranks, and still have as many as the baseline. Where
 * one rank alone calls BLAS, the others are idle by design. */
static bool has_more_idle_ranks(const Roster *before, const Roster *now) {
    return before->world_size > 0 && before->ranks.count > 1 &&
           idle_ranks(now) > idle_ranks(before);
}

/* The number of a rank's own workers may depend on the machine. */
static bool has_every_rank_and_workers(const Mining *mining) {
    const Roster *roster = &mining->roster;
    return !roster->is_partial && roster->world_size > 0 && idle_ranks(roster) == 0 &&
           distinct_processes(mining) > roster->runs;
}

static void add_counts(uint64_t now, uint64_t before, const char *unit, Text *sentence) {
    text_format(sentence, "Missing: work comes from %s of the baseline's %s %s.",
                show_count(now).text, show_count(before).text, unit);
}

/* Adds nothing where none is missing. */
static void add_shortfall(const Mining *baseline, const Mining *current, Text *shortfall) {
    const Roster *before = &baseline->roster;
    const Roster *now = &current->roster;
    if (before->is_partial || now->is_partial) {
        if ((before->has_ranks || now->has_ranks) && !has_every_rank_and_workers(current) &&
            distinct_processes(current) < distinct_processes(baseline)) {
            add_counts(distinct_processes(current), distinct_processes(baseline), "processes",
                       shortfall);
        }
    } else if (now->has_ranks && now->ranks.count < before->ranks.count) {
        add_counts(now->ranks.count, before->ranks.count, "ranks", shortfall);
    } else if (now->runs < before->runs) {
        add_counts(now->runs, before->runs, before->has_ranks ? "ranks" : "runs", shortfall);
    } else if (has_more_idle_ranks(before, now)) {
        text_format(shortfall, "Missing: work comes from %s of this job's %s ranks.",
                    show_count(now->ranks.count).text, show_count(now->world_size).text);
    }
}

static void add_if_absent(const char *rank, const Roster *now, StringSet *absent) {
    if (!string_set_has(&now->ranks, rank)) {
        string_set_add(absent, rank);
    }
}

/* The baseline's ranks that have no work now. Failing those, the job's. */
static StringSet absent_ranks(const Mining *baseline, const Roster *now) {
    const Roster *before = &baseline->roster;
    StringSet absent = {0};
    for (size_t i = 0; i < before->ranks.count; i++) {
        add_if_absent(before->ranks.items[i], now, &absent);
    }
    uint64_t size = absent.count == 0 ? now->world_size : 0;
    if (before->is_partial && idle_ranks(now) == 0) {
        size = distinct_processes(baseline);
    }
    for (uint64_t rank = 0; rank < size && rank < MOST_RANGED_RANKS; rank++) {
        add_if_absent(digits_of(rank).text, now, &absent);
    }
    return absent;
}

static void add_absent_ranks(const Mining *baseline, const Roster *now, Text *sentence) {
    StringSet absent = absent_ranks(baseline, now);
    if (absent.count > 0) {
        text_add(sentence, " There is none from ");
        add_rank_phrase(&absent, sentence);
        text_add(sentence, ".");
    }
    string_set_free(&absent);
}

void find_missing_ranks(const Findings *const sides[SIDE_COUNT], StringSet *sentences) {
    if (!sides[SIDE_BASELINE]) {
        return;
    }
    const Mining *baseline = sides[SIDE_BASELINE]->mining;
    const Mining *current = sides[SIDE_CURRENT]->mining;
    Text shortfall = {0};
    add_shortfall(baseline, current, &shortfall);
    if (shortfall.length > 0) {
        if (current->roster.has_ranks && !current->roster.is_partial) {
            add_absent_ranks(baseline, &current->roster, &shortfall);
        }
        add_sentence(sentences, &shortfall);
    }
}
