/* Splitting one CSV record into cells. Written by hand because it is the miner's hottest loop. */
#ifndef OPSCOPE_MINER_CSV_CELLS_H
#define OPSCOPE_MINER_CSV_CELLS_H

#include "core/base/error.h"
#include "core/base/text.h"

enum { MOST_FIELDS = 1024 };

/* split_plain may read, and ignores, this many bytes past a record. */
enum { CELL_SCAN_PADDING = 64 };

/* Start from zero, and free `unquoted` with text_free. */
typedef struct {
    Span cells[MOST_FIELDS]; /* into the record or `unquoted` */
    size_t count;            /* MOST_FIELDS after a failure for too many */
    Text unquoted;
} CellList;

/* For a record without quotes. */
bool split_plain(Span record, char separator, CellList *list, Error *error);

/* For any record. Spaces around a quoted cell are dropped; a quote anywhere else is an error. */
bool split_quoted(Span record, char separator, CellList *list, Error *error);

#endif
