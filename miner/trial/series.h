/* Runs of one program, compared with its first plain run. The other plain runs teach what varies
 * by itself. Both opscope tune and --prove are such a series. */
#ifndef OPSCOPE_MINER_TRIAL_SERIES_H
#define OPSCOPE_MINER_TRIAL_SERIES_H

#include "miner/compare/agreement.h"
#include "miner/trial/trial.h"

/* Start with the trial and the rules, and the rest zeroed. */
typedef struct {
    Trial trial;
    Rules rules;
    char **plain_environment;
    TrialRun reference;
    size_t plain_runs;
    Agreement steadiness; /* of the plain runs with each other */
    bool writes_files;    /* the latest plain run did */
    bool files_are_plain; /* the named ones */
    int interruption;
    Error error; /* wherever one of these returns false */
} TrialSeries;

/* Takes the present environment as the plain one, and takes the input over. */
bool series_begin(TrialSeries *series, char *const *command);

/* False also where it fails. Gives NaN for the seconds of a run that waited for its input. */
bool series_run_plain(TrialSeries *series, bool shows_errors, double *seconds);

/* The caller frees the run either way. */
bool series_run(TrialSeries *series, TrialOptions options, TrialRun *run);

/* False, with the reason, unless it has ended well. `which` is such as "the plain run". */
bool series_expect_success(TrialSeries *series, const TrialRun *run, const char *which);

/* Of what is steady in the plain runs. A date may have moved on since the last plain run, so a
 * difference stands only after the next. */
Agreement series_compare(TrialSeries *series, const TrialRun *run);

bool series_output_is_reordered(const TrialSeries *series, const TrialRun *run);

/* Whether there is only the status to compare. */
bool series_is_silent(const TrialSeries *series);

/* Leaves the named files as a plain run wrote them, and frees the series. Prints any error of its
 * own. Returns the status, unless the series was interrupted: then we die of that signal. */
int series_end(TrialSeries *series, int status);

#endif
