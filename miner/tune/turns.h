/* The single runs of opscope tune, and the time that is left for more. Where one returns false, the
 * series has the error. */
#ifndef OPSCOPE_MINER_TUNE_TURNS_H
#define OPSCOPE_MINER_TUNE_TURNS_H

#include "miner/tune/tuning.h"

/* Fills an empty mining, and leaves this process's environment as it was. */
bool take_recorded_turn(Tuning *tuning, Mining *mining, TrialRun *run);

/* Also settles the rows that were in doubt. */
bool take_plain_turn(Tuning *tuning);

/* The run has lost if it takes much longer than `rival_seconds`. */
bool take_turn(Tuning *tuning, TrialRow *row, double rival_seconds);

/* Once there is a plain run. */
double budget_seconds(const Tuning *tuning);
double seconds_left(const Tuning *tuning);

#endif
