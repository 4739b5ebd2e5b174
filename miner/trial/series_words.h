/* What opscope tune and --prove both say about a comparison. */
#ifndef OPSCOPE_MINER_TRIAL_SERIES_WORDS_H
#define OPSCOPE_MINER_TRIAL_SERIES_WORDS_H

#include "miner/base/memory.h"
#include "miner/trial/series.h"

/* "standard output differs at line 3 (0.25 for 0.26)". The caller frees it. */
char *describe_difference(const Agreement *agreement);

/* Likewise, the end of a sentence on where the plain runs differ, and advice. */
char *describe_unsteadiness(const TrialSeries *series);

/* Sentences on what the comparison has left out. */
void note_omissions(const TrialSeries *series, StringSet *notes);

#endif
