/* Saving a summary without destroying anything. */
#ifndef OPSCOPE_MINER_FILES_SAVE_H
#define OPSCOPE_MINER_FILES_SAVE_H

#include "miner/analysis/pass/mining.h"

/* Writes to standard output for "-". A file is replaced in one step, and only if
 * it is empty or a summary, and none of the mining's inputs. */
bool summary_save(const Mining *mining, bool with_times, const char *path, Error *error);

#endif
