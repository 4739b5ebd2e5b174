/* What the readers of traces, summaries and tidy traces have in common. */
#ifndef OPSCOPE_MINER_FILES_ROWS_LAYOUT_H
#define OPSCOPE_MINER_FILES_ROWS_LAYOUT_H

#include "miner/analysis/pass/mining.h"
#include "miner/csv/table.h"

/* A file layout, known by its header. */
typedef struct {
    bool (*recognises)(const Table *table);
    bool (*read)(Table *table, Mining *mining, Error *error);
} Layout;

extern const Layout trace_layout, summary_layout, tidy_layout;

/* The site that these pairs of a trace or summary describe, new if need be. NULL on failure. */
Site *decode_site(Span pairs, Mining *mining, Error *error);

/* The number that a key has among the pairs, or 0. `value` is left with its text. */
bool find_number(Span pairs, const char *key, Text *value, uint64_t *number, Error *error);

/* Adds the gap for a file that ends inside its latest row. */
void note_cut(const Table *table, Mining *mining);

#endif
