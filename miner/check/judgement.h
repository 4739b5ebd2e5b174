/* Limits and the rulings on them: the model that feeds every output of opscope-check. */
#ifndef OPSCOPE_MINER_CHECK_JUDGEMENT_H
#define OPSCOPE_MINER_CHECK_JUDGEMENT_H

#include "miner/base/sentences.h"
#include "miner/check/comparison.h"

/* Each has an option, a measure, the measure that it is a percentage of, and a line of help. */
#define EACH_LIMIT(LIMIT)                                                                          \
    LIMIT(FLOPS_RISE, "max-flops-rise", FLOPS, FLOPS, "total FLOPs (default 5)")                   \
    LIMIT(REUSABLE_RISE, "max-reusable-rise", REUSABLE, FLOPS,                                     \
          "exactly reusable FLOPs, over the baseline's total FLOPs (default 1)")                   \
    LIMIT(FLOPS_FALL, "max-flops-fall", FLOPS, FLOPS,                                              \
          "a fall in total FLOPs, as when work leaves BLAS for slower code")                       \
    LIMIT(CALLS_RISE, "max-calls-rise", CALLS, CALLS, "total calls")                               \
    LIMIT(SITE_RISE, "max-site-rise", FLOPS, FLOPS,                                                \
          "the FLOPs of any one site; a new site breaches it")                                     \
    LIMIT(TIME_RISE, "max-time-rise", NS, NS, "time in BLAS; a summary needs --times for this")    \
    LIMIT(REUSABLE, "max-reusable", REUSABLE, FLOPS,                                               \
          "the exactly reusable share of the FLOPs, whatever the baseline")

#define LIMIT_ID(id, option, measure, whole, meaning) LIMIT_##id,
typedef enum { EACH_LIMIT(LIMIT_ID) LIMIT_COUNT } Limit;

/* "max-flops-rise", without its dashes. */
const char *limit_option(Limit limit);
Measure limit_measure(Limit limit);
Measure limit_whole(Limit limit); /* what it is a percentage of */

/* The values are the exit statuses. */
typedef enum { STATUS_PASSED, STATUS_FAILED, STATUS_UNDECIDED } Status;

typedef struct {
    const Change *change;
    double amount; /* its part in the ruling, in the limit's measure */
} Cause;

typedef struct {
    Limit limit;
    Status status;
    double allowed;          /* this and the next three are percentages */
    double found;            /* NaN where unknown; infinite for a rise from nothing */
    double lowest, highest;  /* that the error of estimates leaves possible */
    bool needs_new_baseline; /* one side may have missed what would breach it */
    char *sentence;          /* printable */
    Cause *causes;           /* the largest first; none where it passed */
    size_t cause_count;
} Ruling;

/* Start from a zeroed one. */
typedef struct {
    Status status;
    const Findings *sides[SIDE_COUNT]; /* NULL where absent */
    /* Printable sentences. With any problem, there is no comparison and there are no rulings. */
    StringSet problems;
    StringSet notes;
    Comparison comparison;
    Ruling rulings[LIMIT_COUNT];
    size_t ruling_count;
} Judgement;

/* For problems and notes. Leaves the text empty. */
void add_sentence(StringSet *sentences, Text *sentence);

void judgement_free(Judgement *judgement);

/* Whether an input has exact reuse figures, or times, as the measure needs. */
bool knows_measure(const Findings *findings, Measure measure);

#endif
