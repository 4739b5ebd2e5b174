/* The record of opscope tune: what was tried, and what came of it. */
#ifndef OPSCOPE_MINER_TUNE_TUNING_H
#define OPSCOPE_MINER_TUNE_TUNING_H

#include "miner/trial/series.h"
#include "miner/tune/choices.h"
#include "miner/tune/timings.h"

/* From the best to the worst. */
typedef enum {
    RESULT_SAME,
    RESULT_CLOSE,
    RESULT_NOT_COMPARED,
    RESULT_DIFFERENT,
    RESULT_CUT_SHORT,
    RESULT_FAILED,
} TrialResult;

/* One setup's runs. */
typedef struct {
    Setup setup;
    Timings timings;
    TrialResult result;  /* the worst of them */
    Agreement agreement; /* likewise */
    int status;          /* of one that failed */
    TrialRun doubtful;   /* one that seems to differ, until the next plain run */
} TrialRow;

typedef enum {
    OUTCOME_NOTHING_FASTER,
    OUTCOME_UNCONFIRMED, /* the budget had no room for fresh runs of the best */
    OUTCOME_WITHIN_NOISE,
    OUTCOME_WON,
} TuningOutcome;

/* Start with the series and the budget, and the rest zeroed. */
typedef struct {
    TrialSeries *series;
    double budget; /* in seconds; 0 for the default */
    uint64_t began, runs;
    Timings plain;
    Choices choices[KNOB_COUNT];
    TrialRow **rows;
    size_t row_count;
    size_t untried; /* choices for which the budget had no room */
    TrialRow *best; /* or NULL */
    TuningOutcome outcome;
    size_t pairs; /* of fresh runs */
    Gain gain;
    const char *package_advice; /* or NULL */
} Tuning;

static inline bool may_win(const TrialRow *row) {
    const Choice *cache = row->setup.choices[KNOB_CACHE];
    return row->result <
           (cache && cache->needs_comparison ? RESULT_NOT_COMPARED : RESULT_DIFFERENT);
}

/* Empty where nothing has won. */
static inline Setup winning_setup(const Tuning *tuning) {
    return tuning->outcome == OUTCOME_WON ? tuning->best->setup : (Setup){0};
}

#endif
