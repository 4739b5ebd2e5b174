/* All that one run of a program leaves to compare: its status, standard output and named files. */
#ifndef OPSCOPE_MINER_TRIAL_TRIAL_H
#define OPSCOPE_MINER_TRIAL_TRIAL_H

#include "core/base/text.h"
#include "miner/run/child.h"
#include "miner/trial/repeated_input.h"

#include <stdio.h>

typedef struct {
    char *const *command;
    char *const *files;
    size_t file_count;
    RepeatedInput *input;
} Trial;

typedef struct {
    Child child;
    double seconds;
    bool has_waited; /* for input, so that its seconds are not its own */
    FILE **copies;   /* of standard output, then of each file; NULL for one that it did not write */
    size_t copy_count;
} TrialRun;

/* The caller frees the run either way. */
bool run_trial(const Trial *trial, char *const *environment, bool shows_errors, TrialRun *run,
               Error *error);

/* Says where the second first differs, as "standard output differs at line 3". False if nowhere. */
bool trial_runs_differ(const Trial *trial, const TrialRun *first, const TrialRun *second,
                       Text *where);

/* Whether their standard outputs differ only in order, as when processes print side by side. */
bool trial_output_is_reordered(const TrialRun *first, const TrialRun *second);

void trial_run_free(TrialRun *run);

#endif
