/* Cutting a source into CSV records: lines, or runs of lines where a quoted field spans them. */
#ifndef OPSCOPE_MINER_CSV_RECORD_READER_H
#define OPSCOPE_MINER_CSV_RECORD_READER_H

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
} RecordReader;

typedef struct {
    Span text;       /* without its line end, and followed by CELL_SCAN_PADDING readable bytes */
    bool quoted;     /* holds a quote */
    bool terminated; /* by a newline, not by the end of the file */
} CsvRecord;

/* Takes the source over. */
void records_open(RecordReader *reader, Source *source);
void records_close(RecordReader *reader);

/* The next record, valid until the next call; empty and unterminated at the end of the file. It
 * ends after `most_lines` even inside quotes, so that a stray quote cannot swallow the file. */
bool records_next(RecordReader *reader, size_t most_lines, CsvRecord *record, Error *error);

#endif
