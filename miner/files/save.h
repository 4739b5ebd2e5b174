/* Writing a summary. */
#ifndef OPSCOPE_MINER_FILES_SAVE_H
#define OPSCOPE_MINER_FILES_SAVE_H

#include "miner/analysis/pass/mining.h"

#include <stdio.h>

/* The mining must be finished. The caller checks the stream for write errors. */
bool summary_write(const Mining *mining, bool with_times, FILE *out, Error *error);

/* The same to a file, or to standard output for "-". A file is replaced in one step, and only if
 * it is empty or a summary, and none of the mining's inputs. */
bool summary_save(const Mining *mining, bool with_times, const char *path, Error *error);

#endif
