/* Limits and the rulings on them: the model that feeds every output of opscope-check. */
#ifndef OPSCOPE_MINER_CHECK_JUDGEMENT_H
#define OPSCOPE_MINER_CHECK_JUDGEMENT_H

#include "miner/base/sentences.h"
#include "miner/check/comparison.h"

typedef enum {
    LIMIT_FLOPS_RISE,
    LIMIT_REUSABLE_RISE,
    LIMIT_FLOPS_FALL,
    LIMIT_CALLS_RISE,
    LIMIT_SITE_RISE,
    LIMIT_TIME_RISE,
    LIMIT_REUSABLE,
    LIMIT_COUNT
} Limit;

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
