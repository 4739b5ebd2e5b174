/* Do the traces that were named together belong together? */
#ifndef OPSCOPE_MINER_FILES_TRACE_STRAY_TRACES_H
#define OPSCOPE_MINER_FILES_TRACE_STRAY_TRACES_H

#include "miner/base/memory.h"

/* Adds a gap for a rank's file that an earlier run has left among a later one's, and a note where
 * runs are merged on purpose. `notes` may be NULL. */
void find_stray_traces(char *const *paths, size_t count, StringSet *gaps, StringSet *notes);

#endif
