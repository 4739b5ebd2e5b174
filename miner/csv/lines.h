/* Cutting a source into CSV records: lines, or runs of lines where a quoted field spans them. */
#ifndef OPSCOPE_MINER_CSV_LINES_H
#define OPSCOPE_MINER_CSV_LINES_H

#include "core/base/text.h"
#include "miner/csv/source.h"

enum { MOST_LINE_BYTES = 16 << 20 };

typedef struct {
    Source *source;
    char *buffer;
    size_t capacity, start, end; /* bytes from start to end are unread */
    size_t quote;                /* the first quote not yet scanned, or end */
    bool at_end;
    uint64_t line;      /* on which the latest record starts */
    uint64_t next_line; /* the same as `line` if that record met no newline */
} Lines;

typedef struct {
    Span text;       /* without its line end, and followed by CELL_SCAN_PADDING readable bytes */
    bool quoted;     /* holds a quote */
    bool terminated; /* by a newline, not by the end of the file */
} Record;

/* Takes the source over. */
void lines_open(Lines *lines, Source *source);
void lines_close(Lines *lines);

/* The next record, valid until the next call; empty and unterminated at the end of the file. It
 * ends after `most_lines` even inside quotes, so that a stray quote cannot swallow the file. */
bool lines_next(Lines *lines, size_t most_lines, Record *record, Error *error);

#endif
