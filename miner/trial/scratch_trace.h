/* A trace that a command records for its own use, and then removes. */
#ifndef OPSCOPE_MINER_TRIAL_SCRATCH_TRACE_H
#define OPSCOPE_MINER_TRIAL_SCRATCH_TRACE_H

#include "miner/analysis/pass/mining.h"

/* Makes its folder, and points OPSCOPE_TRACE there. Returns the folder, or NULL. */
char *scratch_trace_begin(Error *error);

/* Reads the traces of all ranks into `mining`, unless that is NULL. Removes and frees the folder.
 */
bool scratch_trace_end(char *folder, Mining *mining, Error *error);

#endif
