/* The trace files of a run that is being recorded, as its launcher sees them. */
#ifndef OPSCOPE_MINER_RUN_RUN_TRACES_H
#define OPSCOPE_MINER_RUN_RUN_TRACES_H

#include "miner/run/child.h"

/* Runs a program that records into OPSCOPE_TRACE. First sets aside the earlier traces that would
 * pass for this run's, and fails where it cannot. Afterwards adds to the new ones the rows that
 * killed processes left unwritten, and the program's status. */
bool run_with_traces(Child *child, bool *has_recorded, Error *error);

#endif
