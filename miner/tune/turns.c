#include "miner/tune/turns.h"

#include "core/base/clock.h"
#include "miner/base/printing.h"
#include "miner/base/units.h"
#include "miner/run/launch.h"
#include "miner/trial/scratch_trace.h"

#include <stdlib.h>
#include <unistd.h>

/* One short of the 15 that is promised, since a run can take longer than was foreseen. */
static const double DEFAULT_BUDGET_RUNS = 14, LEAST_DEFAULT_BUDGET = 1;
static const double LOST_RATIO = 1.25, LOST_SLACK_SECONDS = 0.25;
static const double HUNG_RATIO = 4, HUNG_SLACK_SECONDS = 3;

double budget_seconds(const Tuning *tuning) {
    return tuning->budget > 0
               ? tuning->budget
               : fmax(LEAST_DEFAULT_BUDGET, DEFAULT_BUDGET_RUNS * timings_median(&tuning->plain));
}

double seconds_left(const Tuning *tuning) {
    return budget_seconds(tuning) - (double)(clock_ns() - tuning->began) / 1e9;
}

static void announce(Tuning *tuning, const char *what) {
    Quantity number = show_count(++tuning->runs);
    if (tuning->plain.count > 0 && seconds_left(tuning) > 0) {
        print_message("run %s, with up to %s left: %s", number.text,
                      show_seconds(seconds_left(tuning)).text, what);
    } else {
        print_message("run %s: %s", number.text, what);
    }
}

bool take_recorded_turn(Tuning *tuning, Mining *mining, TrialRun *run) {
    TrialSeries *series = tuning->series;
    announce(tuning, "recorded, to see what could matter");
    char **own = environ;
    char **copy = environ = copy_environment();
    set_variable("OPSCOPE_QUIET", "1");
    unsetenv("OPSCOPE_CACHE");
    char *folder = preload_shim(&series->error) ? scratch_trace_begin(&series->error) : NULL;
    bool ran = folder &&
               series_run(series, (TrialOptions){.shows_errors = true, .is_recorded = true}, run) &&
               series_expect_success(series, run, "the first run");
    ran = folder && scratch_trace_end(folder, ran ? mining : NULL, &series->error) && ran;
    environ = own;
    free((void *)copy);
    return ran;
}

static void judge(const Tuning *tuning, TrialRow *row, const TrialRun *run, Agreement agreement) {
    static const TrialResult RESULTS[] = {RESULT_SAME, RESULT_CLOSE, RESULT_DIFFERENT};
    TrialResult result = RESULTS[agreement.match];
    if (result == RESULT_DIFFERENT ? series_output_is_reordered(tuning->series, run)
                                   : tuning->series->steadiness.match == MATCH_DIFFERENT) {
        result = RESULT_NOT_COMPARED;
    }
    if (result > row->result ||
        (result == row->result && agreement.largest > row->agreement.largest)) {
        row->result = result;
        row->agreement = agreement;
    }
}

bool take_plain_turn(Tuning *tuning) {
    double seconds = NAN;
    while (isnan(seconds)) {
        announce(tuning, "plain");
        if (!series_run_plain(tuning->series, false, &seconds)) {
            return false;
        }
    }
    timings_add(&tuning->plain, seconds);
    for (size_t i = 0; i < tuning->row_count; i++) {
        TrialRow *row = tuning->rows[i];
        if (row->doubtful.copies) {
            judge(tuning, row, &row->doubtful, series_compare(tuning->series, &row->doubtful));
            trial_run_free(&row->doubtful);
        }
        if (tuning->series->steadiness.match == MATCH_DIFFERENT && row->result < RESULT_DIFFERENT) {
            row->result = RESULT_NOT_COMPARED;
        }
    }
    return true;
}

/* A program that is ended may leave a lock or half of a file, so one that writes is let finish. */
static double time_limit(const Tuning *tuning, double rival_seconds) {
    return tuning->series->writes_files
               ? HUNG_RATIO * timings_median(&tuning->plain) + HUNG_SLACK_SECONDS
               : LOST_RATIO * rival_seconds + LOST_SLACK_SECONDS;
}

static bool run_setup(Tuning *tuning, const Setup *setup, double most_seconds, TrialRun *run) {
    char *prefix = setup_prefix(setup, true);
    announce(tuning, prefix);
    free(prefix);
    StringSet variables = setup_variables(setup);
    char **environment = copy_environment();
    for (size_t i = 0; i < variables.count; i++) {
        environment = change_environment(environment, variables.items[i]);
    }
    bool ran =
        series_run(tuning->series, (TrialOptions){environment, .most_seconds = most_seconds}, run);
    free((void *)environment);
    string_set_free(&variables);
    return ran;
}

bool take_turn(Tuning *tuning, TrialRow *row, double rival_seconds) {
    TrialRun run;
    bool ran = run_setup(tuning, &row->setup, time_limit(tuning, rival_seconds), &run);
    timings_add(&row->timings, run.circumstances.seconds);
    if (ran && run.child.is_overdue) {
        /* One slow run of a setup that has been quick is noise, and counts as such. */
        row->result = row->timings.count > 1 ? row->result : RESULT_CUT_SHORT;
    } else if (ran && run.child.status != 0) {
        row->result = RESULT_FAILED;
        row->status = run.child.status;
    } else if (ran) {
        Agreement agreement = series_compare(tuning->series, &run);
        if (agreement.match != MATCH_SAME && !row->doubtful.copies) {
            row->doubtful = run;
            return true;
        }
        judge(tuning, row, &run, agreement);
    }
    trial_run_free(&run);
    return ran;
}
