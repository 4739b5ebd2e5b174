/* Reading any kind of input into a mining. */
#ifndef OPSCOPE_MINER_FILES_LOAD_H
#define OPSCOPE_MINER_FILES_LOAD_H

#include "miner/analysis/pass/mining.h"
#include "miner/csv/table.h"

/* A file layout, known by its header. */
typedef struct {
    bool (*recognises)(const Table *table);
    bool (*read)(Table *table, Mining *mining, Error *error);
} Layout;

extern const Layout trace_layout, summary_layout, tidy_layout;

/* Adds one file, or standard input for "-". A file that is cut short is no error: it adds a gap. */
bool load_input(const char *path, Mining *mining, Error *error);

/* Adds the gap for a file that ends inside its latest row. */
void note_cut(const Table *table, Mining *mining);

#endif
