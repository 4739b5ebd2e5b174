#include "miner/csv/record_reader.h"

#include "miner/base/memory.h"
#include "miner/csv/cells.h"

#include <stdlib.h>

/* Small enough to stay in the processor's cache between reading and parsing. */
enum { READ_BYTES = 128 << 10 };

void records_open(RecordReader *reader, Source *source) {
    *reader = (RecordReader){.source = source,
                             .buffer = allocate(READ_BYTES + CELL_SCAN_PADDING, 1),
                             .capacity = READ_BYTES,
                             .next_line = 1};
}

void records_close(RecordReader *reader) {
    source_close(reader->source);
    free(reader->buffer);
}

/* Most rows have no quote, so one search serves many. */
static void find_quote(RecordReader *reader, size_t from) {
    const char *found = memchr(reader->buffer + from, '"', reader->end - from);
    reader->quote = found ? (size_t)(found - reader->buffer) : reader->end;
}

static bool too_long(Error *error) {
    return fail(error, "the line is longer than the limit of %d MiB", MOST_LINE_BYTES >> 20);
}

static bool refill(RecordReader *reader, Error *error) {
    size_t unread = reader->end - reader->start;
    if (unread > MOST_LINE_BYTES) {
        return too_long(error);
    }
    if (reader->start > 0) {
        memmove(reader->buffer, reader->buffer + reader->start, unread);
    }
    reader->start = 0;
    reader->end = unread;
    if (unread > reader->capacity / 2) {
        reader->capacity *= 2;
        reader->buffer = checked(realloc(reader->buffer, reader->capacity + CELL_SCAN_PADDING));
    }
    size_t got = 0;
    if (!source_read(reader->source, reader->buffer + unread, reader->capacity - unread, &got,
                     error)) {
        return false;
    }
    reader->end += got;
    memset(reader->buffer + reader->end, 0, CELL_SCAN_PADDING);
    reader->at_end = got == 0;
    find_quote(reader, unread);
    return true;
}

bool records_next(RecordReader *reader, size_t most_lines, CsvRecord *record, Error *error) {
    size_t length = 0;
    bool in_quotes = false;
    *record = (CsvRecord){0};
    reader->line = reader->next_line;
    while (!record->terminated) {
        size_t from = reader->start + length;
        if (from == reader->end) {
            if (reader->at_end) {
                break;
            }
            if (!refill(reader, error)) {
                return false;
            }
            continue;
        }
        const char *newline = memchr(reader->buffer + from, '\n', reader->end - from);
        size_t stop = newline ? (size_t)(newline - reader->buffer) + 1 : reader->end;
        for (; reader->quote < stop; find_quote(reader, reader->quote + 1)) {
            in_quotes = !in_quotes;
            record->quoted = true;
        }
        length = stop - reader->start;
        reader->next_line += newline != NULL;
        record->terminated =
            newline && (!in_quotes || reader->next_line - reader->line >= most_lines);
    }
    const char *data = reader->buffer + reader->start;
    reader->start += length;
    length -= record->terminated;
    /* Text mode on Windows turns CRLF into CR CR LF. */
    while (length > 0 && data[length - 1] == '\r') {
        length--;
    }
    record->text = (Span){data, length};
    return length <= MOST_LINE_BYTES || too_long(error);
}
