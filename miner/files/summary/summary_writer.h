/* A mining as the rows of a summary. */
#ifndef OPSCOPE_MINER_FILES_SUMMARY_SUMMARY_WRITER_H
#define OPSCOPE_MINER_FILES_SUMMARY_SUMMARY_WRITER_H

#include "miner/analysis/pass/mining.h"

#include <stdio.h>

/* The mining must be finished. The caller checks the stream for write errors. */
bool summary_write(const Mining *mining, bool with_times, FILE *out, Error *error);

#endif
