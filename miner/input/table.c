#include "miner/input/table.h"

#include "miner/input/cells.h"
#include "miner/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* Small enough to stay in the processor's cache between reading and parsing. */
enum { READ_BYTES = 128 << 10 };

struct Table {
    char *name;
    int descriptor;
    char *buffer;
    size_t capacity, start, end; /* bytes from start to end are unread */
    bool at_end;
    uint64_t line, next_line;

    char *header_line;
    bool header_is_cut;
    char *columns[MOST_FIELDS];
    size_t column_count;

    Span fields[MOST_FIELDS];
    size_t sources[MOST_FIELDS]; /* the field behind each selected cell, or MOST_FIELDS */
    Span cells[MOST_FIELDS];
    size_t cell_count;
    bool in_order; /* the fields are the cells */
};

typedef struct {
    char *data;
    size_t length;
    bool quoted;     /* holds a quote */
    bool terminated; /* by a newline outside quotes */
} Record;

static bool refill(Table *table, Error *error) {
    size_t unread = table->end - table->start;
    if (unread > MOST_LINE_BYTES) {
        return fail(error, "the line is longer than the limit of %d MiB", MOST_LINE_BYTES >> 20);
    }
    memmove(table->buffer, table->buffer + table->start, unread);
    table->start = 0;
    table->end = unread;
    if (unread > table->capacity / 2) {
        table->capacity *= 2;
        table->buffer = checked(realloc(table->buffer, table->capacity + CELL_SCAN_PADDING));
    }
    ssize_t got;
    do {
        got = read(table->descriptor, table->buffer + unread, table->capacity - unread);
    } while (got < 0 && errno == EINTR);
    if (got < 0) {
        return fail(error, "cannot read: %s", strerror(errno));
    }
    table->end += (size_t)got;
    memset(table->buffer + table->end, 0, CELL_SCAN_PADDING);
    table->at_end = got == 0;
    return true;
}

/* A record is a line, or several where a quoted field holds newlines. Empty and unterminated at
 * the end of the file. */
static bool next_record(Table *table, Record *record, Error *error) {
    *record = (Record){0};
    table->line = table->next_line;
    bool in_quotes = false;
    while (!record->terminated) {
        size_t unscanned = table->end - table->start - record->length;
        if (unscanned == 0) {
            if (table->at_end) {
                break;
            }
            if (!refill(table, error)) {
                return false;
            }
            continue;
        }
        const char *from = table->buffer + table->start + record->length;
        const char *newline = memchr(from, '\n', unscanned);
        const char *stop = newline ? newline + 1 : from + unscanned;
        for (const char *at = from; (at = memchr(at, '"', (size_t)(stop - at))); at++) {
            in_quotes = !in_quotes;
            record->quoted = true;
        }
        record->length += (size_t)(stop - from);
        record->terminated = newline && !in_quotes;
        table->next_line += newline != NULL;
    }
    record->data = table->buffer + table->start;
    table->start += record->length;
    record->length -= record->terminated;
    record->length -= record->length > 0 && record->data[record->length - 1] == '\r';
    return true;
}

static bool split(Table *table, const Record *record, size_t *count, Error *error) {
    CellList list = {table->fields, MOST_FIELDS, 0};
    bool split = record->quoted
                     ? split_quoted(record->data, record->length, ',', &list, error)
                     : split_plain((Span){record->data, record->length}, ',', &list, error);
    *count = list.count;
    return split;
}

static bool read_header(Table *table, Error *error) {
    Record record;
    if (!next_record(table, &record, error)) {
        return false;
    }
    if (record.length == 0 && !record.terminated) {
        table->line = 0;
        return fail(error, "the file is empty");
    }
    table->header_line = checked(strndup(record.data, record.length));
    table->header_is_cut = !record.terminated;
    size_t count = 0;
    if (!split(table, &record, &count, error)) {
        return false;
    }
    for (; table->column_count < count; table->column_count++) {
        Span name = table->fields[table->column_count];
        table->columns[table->column_count] = checked(strndup(name.data, name.length));
    }
    return true;
}

Table *table_open(const char *path, Error *error) {
    bool standard_input = strcmp(path, "-") == 0;
    int descriptor = standard_input ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        fail(error, "%s: cannot open: %s", path, strerror(errno));
        return NULL;
    }
    Table *table = allocate(1, sizeof *table);
    table->name = copy_string(standard_input ? "standard input" : path);
    table->descriptor = descriptor;
    table->capacity = READ_BYTES;
    table->buffer = allocate(table->capacity + CELL_SCAN_PADDING, 1);
    table->next_line = 1;
    if (!read_header(table, error)) {
        table_fail(table, error);
        table_close(table);
        return NULL;
    }
    return table;
}

void table_close(Table *table) {
    for (size_t i = 0; i < table->column_count; i++) {
        free(table->columns[i]);
    }
    close(table->descriptor);
    free(table->header_line);
    free(table->buffer);
    free(table->name);
    free(table);
}

const char *table_name(const Table *table) {
    return table->name;
}

static size_t find_column(const Table *table, const char *name) {
    for (size_t i = 0; i < table->column_count; i++) {
        if (strcmp(table->columns[i], name) == 0) {
            return i;
        }
    }
    return MOST_FIELDS;
}

bool table_has_column(const Table *table, const char *name) {
    return find_column(table, name) < MOST_FIELDS;
}

bool table_is_cut_within(const Table *table, const char *header) {
    return table->header_is_cut &&
           strncmp(table->header_line, header, strlen(table->header_line)) == 0;
}

void table_select(Table *table, const char *const *names, size_t count) {
    table->cell_count = count;
    table->in_order = true;
    for (size_t i = 0; i < count; i++) {
        table->sources[i] = find_column(table, names[i]);
        table->in_order &= table->sources[i] == i;
    }
}

static bool repeats_header(const Table *table) {
    for (size_t i = 0; i < table->column_count; i++) {
        if (!span_is(table->fields[i], table->columns[i])) {
            return false;
        }
    }
    return true;
}

static const Span *selected_cells(Table *table) {
    if (table->in_order) {
        return table->fields;
    }
    for (size_t i = 0; i < table->cell_count; i++) {
        size_t source = table->sources[i];
        table->cells[i] = source < MOST_FIELDS ? table->fields[source] : (Span){"", 0};
    }
    return table->cells;
}

TableStatus table_next(Table *table, const Span **cells, Error *error) {
    Record record;
    while (next_record(table, &record, error)) {
        if (record.length == 0) {
            if (!record.terminated) {
                return TABLE_END;
            }
            continue;
        }
        size_t count = 0;
        bool whole = split(table, &record, &count, error);
        if (!record.terminated && table->line == table->next_line &&
            (!whole || count < table->column_count)) {
            return TABLE_CUT;
        }
        if (whole && count != table->column_count) {
            whole = fail(error, "the row has %zu fields where the header has %zu", count,
                         table->column_count);
        }
        if (!whole) {
            break;
        }
        if (!repeats_header(table)) {
            *cells = selected_cells(table);
            return record.terminated ? TABLE_ROW : TABLE_LAST_ROW;
        }
    }
    table_fail(table, error);
    return TABLE_ERROR;
}

uint64_t table_line(const Table *table) {
    return table->line;
}

bool table_fail(const Table *table, Error *error) {
    return fail_at(error, table->name, table->line);
}
