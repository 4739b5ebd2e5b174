/* What the runs of opscope-run --prove have shown, and how that is told. */
#ifndef OPSCOPE_MINER_TRIAL_PROOF_VERDICT_H
#define OPSCOPE_MINER_TRIAL_PROOF_VERDICT_H

#include "core/cache/totals.h"
#include "miner/analysis/pass/mining.h"
#include "miner/trial/trial.h"

typedef struct {
    Trial trial;
    uint64_t runs;
    char *const *plain_environment; /* our own is that of a cached run */
    CacheTotals *totals;
    bool has_folder, allows_rounding;
} Proof;

typedef struct {
    const Proof *proof;
    TrialRun reference; /* the first plain run */
    double *plain_seconds, *cached_seconds;
    Text plain_difference, cached_difference; /* the first of each */
    Text service;                             /* the closing line of the last timed run */
    bool is_reordered;                        /* the cached difference may be one of order alone */
    uint64_t served;
    uint64_t started_runs;
    int interruption;
    Error error;
} Evidence;

/* `mining` holds the trace of a cached run, or nothing. Returns the exit status. */
int print_proof(Evidence *evidence, Mining *mining);

#endif
