/* What the readers of traces, summaries and tidy traces have in common. */
#ifndef OPSCOPE_MINER_FILES_ROWS_LAYOUT_H
#define OPSCOPE_MINER_FILES_ROWS_LAYOUT_H

#include "miner/analysis/pass/mining.h"
#include "miner/csv/table.h"
#include "miner/files/rows/pairs.h"

/* A file layout, known by its header. */
typedef struct {
    bool (*recognises)(const Table *table);
    bool (*read)(Table *table, Mining *mining, Error *error);
} Layout;

extern const Layout trace_layout, summary_layout, tidy_layout;

/* The site that these pairs of a trace or summary describe, new if need be. NULL on failure. */
Site *decode_site(Span detail, Mining *mining, Error *error);

/* Fails for a version that is absent or too new. `file` and `row` are their kinds, for the message.
 */
bool read_version(Span detail, const char *file, const char *row, uint64_t *minor, Error *error);

/* Adds the gap for a file that ends inside its latest row. */
void note_cut(const Table *table, Mining *mining);

#endif
