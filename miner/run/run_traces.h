/* The trace files of a run that is being recorded, as its launcher sees them. */
#ifndef OPSCOPE_MINER_RUN_RUN_TRACES_H
#define OPSCOPE_MINER_RUN_RUN_TRACES_H

#include "miner/base/memory.h"
#include "miner/run/child.h"

/* Runs a program that records into OPSCOPE_TRACE. First sets aside the earlier traces that would
 * pass for this run's, and fails where it cannot. Afterwards adds to the new ones the rows that
 * killed processes left unwritten, and the program's status; and adds their paths to `written`. */
bool run_with_traces(Child *child, StringSet *written, Error *error);

#endif
