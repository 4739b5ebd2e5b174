/* Does a run keep to its limits? */
#ifndef OPSCOPE_MINER_CHECK_JUDGE_H
#define OPSCOPE_MINER_CHECK_JUDGE_H

#include "miner/check/judgement.h"

typedef struct {
    double percent[LIMIT_COUNT]; /* NaN where a limit is off */
    StringSet ignored_patterns;
} Rules;

/* Adds the problems of an input that is incomplete or has no calls. */
void judgement_check_input(Judgement *judgement, const Findings *findings);

/* Fills in the rest from `sides` and `problems`. A breach outweighs a limit that is undecided. */
void judge_run(Judgement *judgement, const Rules *rules);

#endif
