/* The trace files of a run that is being recorded, as its parent sees them. */
#ifndef OPSCOPE_MINER_RUN_RUN_TRACES_H
#define OPSCOPE_MINER_RUN_RUN_TRACES_H

#include "core/base/map.h"

#include <stdbool.h>

/* Notes how the files that OPSCOPE_TRACE can give stand before the run. */
Map look_at_traces(void);

/* Adds the rows that killed processes left unwritten, and sets aside what would pass for this
 * run's trace and is an earlier one's. False where nothing was recorded. Frees the map. */
bool settle_traces(Map *before);

#endif
