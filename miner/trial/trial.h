/* One run of a program, and all that it leaves to compare: its status, standard output and named
 * files. A run that fails, or is interrupted or cut short, leaves no process behind. */
#ifndef OPSCOPE_MINER_TRIAL_TRIAL_H
#define OPSCOPE_MINER_TRIAL_TRIAL_H

#include "miner/compare/incidental.h"
#include "miner/run/child.h"
#include "miner/trial/footprint.h"
#include "miner/trial/repeated_input.h"

#include <stdio.h>

typedef struct {
    char *const *command;
    char **files;
    size_t file_count;
    RepeatedInput *input;
} Trial;

/* How to run it this time. */
typedef struct {
    char *const *environment; /* NULL for our own */
    bool shows_errors;
    bool is_recorded;    /* into OPSCOPE_TRACE, with samples */
    double most_seconds; /* 0 for no limit */
} TrialOptions;

typedef struct {
    Child child;
    Circumstances circumstances;
    Footprint footprint;
    bool has_waited; /* for input, so that its seconds are not its own */
    FILE **copies;   /* of standard output, then of each file; NULL for one that it did not write */
    size_t copy_count;
} TrialRun;

/* The caller frees the run either way. */
bool run_trial(const Trial *trial, TrialOptions options, TrialRun *run, Error *error);

/* Writes the named files again as the run left them. */
bool restore_files(const Trial *trial, const TrialRun *run, Error *error);

/* Frees the copies, and leaves the rest. */
void trial_run_free(TrialRun *run);

#endif
