/* What the runs of opscope-run --prove have shown, and how that is told. */
#ifndef OPSCOPE_MINER_TRIAL_PROOF_VERDICT_H
#define OPSCOPE_MINER_TRIAL_PROOF_VERDICT_H

#include "core/cache/totals.h"
#include "miner/analysis/pass/mining.h"
#include "miner/trial/series.h"

typedef struct {
    TrialSeries *series; /* our own environment is that of a cached run */
    uint64_t runs;
    CacheTotals *totals;
    bool has_folder, allows_rounding, shows_reasons;
} Proof;

typedef struct {
    const Proof *proof;
    double *plain_seconds, *cached_seconds;
    Agreement agreement; /* of the cached run that agrees least */
    bool is_reordered;   /* its difference may be one of order alone */
    Text service;        /* the closing line of the last timed run */
    uint64_t served;
    uint64_t started_runs, expected_runs;
} Evidence;

static inline bool has_differed(const Evidence *evidence) {
    return evidence->agreement.match == MATCH_DIFFERENT ||
           evidence->proof->series->steadiness.match == MATCH_DIFFERENT;
}

/* `mining` holds the trace of a cached run, or nothing. Returns the exit status. */
int print_proof(Evidence *evidence, Mining *mining);

#endif
