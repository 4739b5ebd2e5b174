#include "miner/csv/lines.h"

#include "miner/base/memory.h"
#include "miner/csv/cells.h"

#include <stdlib.h>

/* Small enough to stay in the processor's cache between reading and parsing. */
enum { READ_BYTES = 128 << 10 };

void lines_open(Lines *lines, Source *source) {
    *lines = (Lines){.source = source,
                     .buffer = allocate(READ_BYTES + CELL_SCAN_PADDING, 1),
                     .capacity = READ_BYTES,
                     .next_line = 1};
}

void lines_close(Lines *lines) {
    source_close(lines->source);
    free(lines->buffer);
}

/* Most rows have no quote, so one search serves many. */
static void find_quote(Lines *lines, size_t from) {
    const char *found = memchr(lines->buffer + from, '"', lines->end - from);
    lines->quote = found ? (size_t)(found - lines->buffer) : lines->end;
}

static bool too_long(Error *error) {
    return fail(error, "the line is longer than the limit of %d MiB", MOST_LINE_BYTES >> 20);
}

static bool refill(Lines *lines, Error *error) {
    size_t unread = lines->end - lines->start;
    if (unread > MOST_LINE_BYTES) {
        return too_long(error);
    }
    if (lines->start > 0) {
        memmove(lines->buffer, lines->buffer + lines->start, unread);
    }
    lines->start = 0;
    lines->end = unread;
    if (unread > lines->capacity / 2) {
        lines->capacity *= 2;
        lines->buffer = checked(realloc(lines->buffer, lines->capacity + CELL_SCAN_PADDING));
    }
    size_t got = 0;
    if (!source_read(lines->source, lines->buffer + unread, lines->capacity - unread, &got,
                     error)) {
        return false;
    }
    lines->end += got;
    memset(lines->buffer + lines->end, 0, CELL_SCAN_PADDING);
    lines->at_end = got == 0;
    find_quote(lines, unread);
    return true;
}

bool lines_next(Lines *lines, size_t most_lines, Record *record, Error *error) {
    size_t length = 0;
    bool in_quotes = false;
    *record = (Record){0};
    lines->line = lines->next_line;
    while (!record->terminated) {
        size_t from = lines->start + length;
        if (from == lines->end) {
            if (lines->at_end) {
                break;
            }
            if (!refill(lines, error)) {
                return false;
            }
            continue;
        }
        const char *newline = memchr(lines->buffer + from, '\n', lines->end - from);
        size_t stop = newline ? (size_t)(newline - lines->buffer) + 1 : lines->end;
        for (; lines->quote < stop; find_quote(lines, lines->quote + 1)) {
            in_quotes = !in_quotes;
            record->quoted = true;
        }
        length = stop - lines->start;
        lines->next_line += newline != NULL;
        record->terminated =
            newline && (!in_quotes || lines->next_line - lines->line >= most_lines);
    }
    const char *data = lines->buffer + lines->start;
    lines->start += length;
    length -= record->terminated;
    /* Text mode on Windows turns CRLF into CR CR LF. */
    while (length > 0 && data[length - 1] == '\r') {
        length--;
    }
    record->text = (Span){data, length};
    return length <= MOST_LINE_BYTES || too_long(error);
}
