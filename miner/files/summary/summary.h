/* The summary format, as far as its reader and writer share it. docs/formats.md specifies it. */
#ifndef OPSCOPE_MINER_FILES_SUMMARY_SUMMARY_H
#define OPSCOPE_MINER_FILES_SUMMARY_SUMMARY_H

#include "miner/analysis/pass/mining.h"

/* Its major version is that of traces, whose pairs it shares. */
enum { SUMMARY_MINOR_VERSION = 2 };

typedef enum {
    SUMMARY_KIND,
    SUMMARY_SITE,
    SUMMARY_CALLS,
    SUMMARY_FLOPS,
    SUMMARY_REUSABLE,
    SUMMARY_PATH,
    SUMMARY_DETAIL,
    SUMMARY_COLUMN_COUNT
} SummaryColumn;

extern const char *const summary_column_names[SUMMARY_COLUMN_COUNT];

/* Adds the figures that have no column, as `detail` pairs. Those that are 0 are left out. */
void tally_encode(const Tally *tally, bool with_times, Text *detail);

/* Reads those pairs into a tally whose calls and FLOPs are set. Ignores unknown keys. */
bool tally_decode(Span detail, Tally *tally, Error *error);

/* Reusable FLOPs rounded as a summary stores them, so that a trace and its summary agree. */
Total tally_whole_reusable(const Tally *tally);

/* Sums add and the larger cache stays. Fails where a count outgrows 64 bits. */
bool tally_add(Tally *sum, const Tally *part, Error *error);

#endif
