/* Splitting one CSV record into cells. Written by hand because it is the miner's hottest loop. */
#ifndef OPSCOPE_MINER_INPUT_CELLS_H
#define OPSCOPE_MINER_INPUT_CELLS_H

#include "core/error.h"
#include "core/text.h"

/* split_plain may read, and ignores, this many bytes past a record. */
enum { CELL_SCAN_PADDING = 64 };

typedef struct {
    Span *cells;
    size_t capacity;
    size_t count;
} CellList;

/* For a record without quotes. */
bool split_plain(Span record, char separator, CellList *list, Error *error);

/* For any record. Removes the quoting in place. */
bool split_quoted(char *record, size_t length, char separator, CellList *list, Error *error);

#endif
