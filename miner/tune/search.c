#include "miner/tune/search.h"

#include "core/base/clock.h"
#include "miner/findings/derive.h"
#include "miner/tune/turns.h"

#include <stdlib.h>

/* Less is not worth a setting, however steady the machine is. */
static const double LEAST_SPEEDUP = 1.04;
/* A lead that one run can show, where a second would leave no time to confirm anything. */
static const double CLEAR_SPEEDUP = 1.15;
enum { TRIALS_BETWEEN_PLAIN_RUNS = 3, LEAST_PAIRS = 2, WANTED_PAIRS = 3, MOST_PAIRS = 6 };

static double plain_seconds(const Tuning *tuning) {
    return timings_median(&tuning->plain);
}

/* Noise only ever adds time. */
static double leading_seconds(const Tuning *tuning) {
    return timings_least(tuning->best ? &tuning->best->timings : &tuning->plain);
}

static double pair_seconds(const Tuning *tuning) {
    return plain_seconds(tuning) +
           timings_median(tuning->best ? &tuning->best->timings : &tuning->plain);
}

/* A budget that could confirm nothing still shows what some settings do. */
static bool has_room_for(const Tuning *tuning, double seconds) {
    double reserve = fmin(LEAST_PAIRS * pair_seconds(tuning), budget_seconds(tuning) / 3);
    return seconds_left(tuning) >=
           seconds + (tuning->row_count > 0 ? fmax(reserve, plain_seconds(tuning)) : 0);
}

static TrialRow *add_row(Tuning *tuning, Knob knob, const Choice *choice) {
    TrialRow *row = allocate(1, sizeof *row);
    row->setup = tuning->best ? tuning->best->setup : (Setup){0};
    row->setup.choices[knob] = choice;
    tuning->rows = with_room(tuning->rows, tuning->row_count, sizeof(TrialRow *));
    return tuning->rows[tuning->row_count++] = row;
}

static bool leads_by(const Tuning *tuning, const TrialRow *row, double speedup) {
    return may_win(row) && timings_median(&row->timings) * speedup < leading_seconds(tuning);
}

static bool leads(const Tuning *tuning, const TrialRow *row) {
    return leads_by(tuning, row, LEAST_SPEEDUP);
}

static bool is_in_doubt(const Tuning *tuning, const TrialRow *row) {
    return row->doubtful.copies &&
           series_compare(tuning->series, &row->doubtful).match == MATCH_DIFFERENT;
}

/* `*trials` counts the runs since the last plain one. */
static bool try_choice(Tuning *tuning, TrialRow *row, size_t *trials) {
    double rival = timings_median(tuning->best ? &tuning->best->timings : &tuning->plain);
    bool may_go_on = true;
    for (int turn = 0; turn == 0 || (may_go_on && leads(tuning, row)); turn++) {
        if (!take_turn(tuning, row, rival)) {
            return false;
        }
        may_go_on = turn == 0 && (!tuning->best || has_room_for(tuning, 2 * rival));
        /* The leader's time may be from a slower minute of the machine's. */
        if (may_go_on && tuning->best && leads(tuning, row) &&
            !take_turn(tuning, tuning->best, plain_seconds(tuning))) {
            return false;
        }
        bool is_due = ++*trials >= TRIALS_BETWEEN_PLAIN_RUNS && !tuning->best &&
                      has_room_for(tuning, 2 * plain_seconds(tuning));
        if (is_due || (leads(tuning, row) && is_in_doubt(tuning, row))) {
            *trials = 0;
            if (!take_plain_turn(tuning)) {
                return false;
            }
        }
    }
    if (leads_by(tuning, row, row->timings.count > 1 ? LEAST_SPEEDUP : CLEAR_SPEEDUP)) {
        tuning->best = row;
    }
    return true;
}

static bool turn_knobs(Tuning *tuning, const Symptoms *symptoms) {
    Knob order[KNOB_COUNT];
    order_knobs(symptoms, order);
    size_t trials = 0;
    for (const Knob *knob = order; knob < order + KNOB_COUNT; knob++) {
        Choices *choices = &tuning->choices[*knob];
        *choices = list_choices(*knob, symptoms, tuning->best ? &tuning->best->setup : &(Setup){0});
        for (size_t i = 0; i < choices->count; i++) {
            if (!has_room_for(tuning, leading_seconds(tuning))) {
                tuning->untried++;
            } else if (!try_choice(tuning, add_row(tuning, *knob, &choices->items[i]), &trials)) {
                return false;
            }
        }
    }
    return true;
}

static bool is_confirmed(const Tuning *tuning) {
    return tuning->gain.low > 1 && tuning->gain.speedup >= LEAST_SPEEDUP;
}

static bool wants_pair(const Tuning *tuning) {
    bool is_settled =
        tuning->pairs >= LEAST_PAIRS && (tuning->gain.speedup < LEAST_SPEEDUP ||
                                         (tuning->pairs >= WANTED_PAIRS && is_confirmed(tuning)));
    double pairs = tuning->pairs == 0 ? LEAST_PAIRS - 0.5 : 1;
    return may_win(tuning->best) && !is_settled && tuning->pairs < MOST_PAIRS &&
           (tuning->pairs == 1 || seconds_left(tuning) >= pairs * pair_seconds(tuning));
}

static bool confirm(Tuning *tuning) {
    TrialRow *best = tuning->best;
    while (wants_pair(tuning)) {
        if (!take_turn(tuning, best, plain_seconds(tuning)) || !take_plain_turn(tuning)) {
            return false;
        }
        tuning->gain = measure_gain(&tuning->plain, &best->timings, ++tuning->pairs);
    }
    if (tuning->pairs < LEAST_PAIRS) {
        tuning->outcome = OUTCOME_UNCONFIRMED;
    } else {
        tuning->outcome = is_confirmed(tuning) ? OUTCOME_WON : OUTCOME_WITHIN_NOISE;
    }
    return true;
}

/* The last run is a plain one: it settles the comparisons, and leaves the files as they should be.
 */
static bool try_and_confirm(Tuning *tuning, const Symptoms *symptoms) {
    if (!take_plain_turn(tuning) || !turn_knobs(tuning, symptoms) ||
        (tuning->best && !confirm(tuning)) ||
        (!tuning->series->files_are_plain && !take_plain_turn(tuning))) {
        return false;
    }
    tuning->outcome =
        tuning->best && may_win(tuning->best) ? tuning->outcome : OUTCOME_NOTHING_FASTER;
    return true;
}

bool search_settings(Tuning *tuning) {
    tuning->began = clock_ns();
    Mining mining = {.options = DEFAULT_MINING_OPTIONS};
    TrialRun recorded = {0};
    bool ran = take_recorded_turn(tuning, &mining, &recorded);
    trial_run_free(&recorded);
    if (ran) {
        Findings findings;
        mining_finish(&mining);
        findings_derive(&mining, &findings);
        Symptoms symptoms =
            read_symptoms(&findings, &recorded.footprint, recorded.circumstances.seconds);
        tuning->package_advice = suggest_package(&symptoms);
        ran = try_and_confirm(tuning, &symptoms);
        findings_free(&findings);
    }
    mining_free(&mining);
    return ran;
}

void tuning_free(Tuning *tuning) {
    for (size_t i = 0; i < tuning->row_count; i++) {
        trial_run_free(&tuning->rows[i]->doubtful);
        free(tuning->rows[i]);
    }
    free((void *)tuning->rows);
    for (Knob knob = 0; knob < KNOB_COUNT; knob++) {
        choices_free(&tuning->choices[knob]);
    }
}
