/* What a recording covers, as traces and summaries say it, or as their version implies. */
#ifndef OPSCOPE_MINER_FILES_ROWS_COVERAGE_ROWS_H
#define OPSCOPE_MINER_FILES_ROWS_COVERAGE_ROWS_H

#include "miner/analysis/pass/mining.h"

/* Narrows it by a process or start row, whose calls were recorded in this minor version. */
void read_coverage(Span detail, uint64_t minor_version, Coverage *coverage);

void encode_coverage(const Coverage *coverage, Text *detail);

#endif
