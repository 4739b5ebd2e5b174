/* Running a workload twice, plain and under the shim, to compare its results. */
#ifndef OPSCOPE_MINER_TRIAL_PAIRED_RUN_H
#define OPSCOPE_MINER_TRIAL_PAIRED_RUN_H

#include "core/base/error.h"

/* The first line that a workload prints. */
typedef struct {
    char text[64];
} Checksum;

typedef struct {
    char *const *command; /* starts with a path, and ends with NULL */
    const char *trace;
    bool sketch_all;
    Checksum plain, recorded;
} PairedRun;

/* Fills in the checksums. Changes this process's environment. */
bool run_plain_and_recorded(PairedRun *run, Error *error);

#endif
