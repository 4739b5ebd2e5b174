/* Telling a header from titles and rows, and what it says about the rows below it. */
#ifndef OPSCOPE_MINER_CSV_HEADER_H
#define OPSCOPE_MINER_CSV_HEADER_H

#include "miner/csv/cells.h"

enum { NO_COLUMN = MOST_FIELDS };

/* A zeroed CsvHeader has no columns. */
typedef struct {
    char **names; /* trimmed, with underscores between words */
    size_t count;
    char separator;
    bool padded; /* has spaces beside its separators, so its rows will too */
} CsvHeader;

typedef enum { LINE_IS_HEADER, LINE_IS_OTHER, LINE_IS_TOO_WIDE } LineKind;

/* A header is a line that names two of the columns by which the layouts are known. If this line
 * is one, it replaces `header`. Only LINE_IS_TOO_WIDE sets the error. */
LineKind header_parse(Span line, CsvHeader *header, Error *error);

/* The first column from `from` on that has this name in any letter case, or NO_COLUMN. */
size_t header_find(const CsvHeader *header, const char *name, size_t from);

void header_free(CsvHeader *header);

/* A line without the byte-order marks at its start. */
Span without_bom(Span line);

#endif
