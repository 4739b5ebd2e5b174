/* The layer in front of every reader: turns a file or pipe into rows of cells, by column name. */
#ifndef OPSCOPE_MINER_INPUT_TABLE_H
#define OPSCOPE_MINER_INPUT_TABLE_H

#include "core/error.h"
#include "core/text.h"

enum { MOST_LINE_BYTES = 16 << 20, MOST_FIELDS = 1024 };

typedef struct Table Table;

/* Opens a file, or standard input for "-", and reads its header. NULL on failure. */
Table *table_open(const char *path, Error *error);
void table_close(Table *table);

/* The file's name as messages give it. */
const char *table_name(const Table *table);

bool table_has_column(const Table *table, const char *name);

/* Whether the file ends inside its first line, and that line starts as `header` does. */
bool table_is_cut_within(const Table *table, const char *header);

/* Picks the columns that table_next yields, in this order. Those that the file lacks are empty. */
void table_select(Table *table, const char *const *names, size_t count);

typedef enum {
    TABLE_ROW,
    TABLE_LAST_ROW, /* has all its fields but no newline, so its last cell may be cut short */
    TABLE_END,
    TABLE_CUT, /* the file ends inside a row, which is dropped */
    TABLE_ERROR,
} TableStatus;

/* The next row's cells, unquoted and valid until the next call. Skips blank rows and repeated
 * headers. Errors name file and line. */
TableStatus table_next(Table *table, const Span **cells, Error *error);

/* The line on which the latest row starts. */
uint64_t table_line(const Table *table);

/* Puts the file's name and that line before the message. Always false. */
bool table_fail(const Table *table, Error *error);

#endif
