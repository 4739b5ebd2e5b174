/* The layer in front of every reader: turns a file or pipe into rows of cells, by column name.
 * docs/formats.md lists the encodings and dialects that it evens out, and its limits. */
#ifndef OPSCOPE_MINER_CSV_TABLE_H
#define OPSCOPE_MINER_CSV_TABLE_H

#include "miner/csv/source.h"

typedef struct Table Table;

/* Opens a file, or standard input for "-", and reads up to its header. NULL on failure. A file in
 * which no header is found has no columns. `tail` may be NULL. */
Table *table_open(const char *path, const FileTail *tail, Error *error);
void table_close(Table *table); /* takes NULL too */

/* The file's name as messages give it. */
const char *table_name(const Table *table);

/* Names match in any letter case. */
bool table_has_column(const Table *table, const char *name);
bool table_require(const Table *table, const char *name, Error *error);

/* Whether this is the file's last column: the one that a cut may have shortened. */
bool table_ends_with(const Table *table, const char *name);

/* Whether the file ends inside its first line, and that line starts as `header` does. */
bool table_is_cut_within(const Table *table, const char *header);

/* Picks the columns that table_next yields, in this order. Those that the file lacks are empty.
 * The names must outlive the reading. */
void table_select(Table *table, const char *const *names, size_t count);

/* Lets a joined file lack the last `count` of those columns, though the file before it had them. */
void table_allow_lack(Table *table, size_t count);

typedef enum {
    TABLE_ROW,
    TABLE_END,
    TABLE_CUT, /* the file ends inside a row, which is dropped */
    TABLE_ERROR,
} TableStatus;

/* The next row's cells, unquoted and valid until the next call. Skips blank rows, and follows the
 * headers of joined files. Errors name file and line. */
TableStatus table_next(Table *table, const Span **cells, Error *error);

/* Whether the latest row ends the file with no newline, so that its last cell may be cut short. */
bool table_lacks_newline(const Table *table);

/* Hands each row to `read`, until that fails. Where the row lacks its newline, that is a cut. */
typedef bool RowFunction(void *context, const Span *cells, Error *error);
TableStatus table_read_rows(Table *table, RowFunction *read, void *context, Error *error);

/* The place of a cell's word among the names, in any letter case; `count` where it is none. */
size_t find_keyword(Span cell, const char *const *names, size_t count);

/* A real number, NaN or an infinity. Its decimal mark is a point or a comma, but the same
 * throughout a file. Errors name the column; table_fail adds file and line. */
bool table_real(Table *table, Span cell, const char *column, double *value, Error *error);

/* The line on which the latest row starts. */
uint64_t table_line(const Table *table);

/* Puts the file's name and that line before the message. Always false. */
bool table_fail(const Table *table, Error *error);

#endif
