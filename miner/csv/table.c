#include "miner/csv/table.h"

#include "core/trace/trace.h"
#include "miner/base/memory.h"
#include "miner/base/units.h"
#include "miner/csv/header.h"
#include "miner/csv/record_reader.h"

#include <stdlib.h>

enum { MOST_TITLE_LINES = 100, MOST_ROW_LINES = 32, MOST_NUMBER_BYTES = 400 };

struct Table {
    RecordReader records;
    CsvHeader header;
    char *header_line; /* or, where there is no header, the first line */
    bool header_is_cut, row_lacks_newline;
    char decimal_mark; /* 0 until a number has shown it */
    CellList fields;

    const char *const *selected;
    size_t cell_count;
    size_t optional_count;       /* the last ones */
    size_t sources[MOST_FIELDS]; /* the field behind each selected cell, or NO_COLUMN */
    Span cells[MOST_FIELDS];
    bool in_order;         /* the fields are the cells */
    const char *ambiguous; /* a selected name that two columns have */
    size_t number_cell;    /* held a number in the latest row; no header or blank row has one */
};

static bool is_blank(Span line) {
    line = without_bom(line);
    for (size_t i = 0; i < line.length; i++) {
        /* 0x1a is the end-of-file mark that Windows' copy command appends. */
        if (!line.data[i] || !strchr(" \t,;\"\x1a", line.data[i])) {
            return false;
        }
    }
    return true;
}

static bool is_end(const CsvRecord *record) {
    return record->text.length == 0 && !record->terminated;
}

/* The next line that is not blank, or the end of the file. */
static bool next_filled_line(Table *table, CsvRecord *record, Error *error) {
    while (records_next(&table->records, 1, record, error)) {
        if (is_end(record) || !is_blank(record->text)) {
            return true;
        }
    }
    return false;
}

static void keep_header_line(Table *table, const CsvRecord *record) {
    Span line = without_bom(record->text);
    free(table->header_line);
    table->header_line = checked(strndup(line.data, line.length));
    table->header_is_cut = !record->terminated;
}

/* A file without a header is left with no columns, for the reader to say which ones it needs. */
static bool find_header(Table *table, Error *error) {
    uint64_t first_line = 0;
    for (size_t tried = 0; tried <= MOST_TITLE_LINES; tried++) {
        CsvRecord record;
        if (!next_filled_line(table, &record, error)) {
            return false;
        }
        if (is_end(&record)) {
            break;
        }
        LineKind kind = header_parse(record.text, &table->header, error);
        if (tried == 0 || kind == LINE_IS_HEADER) {
            keep_header_line(table, &record);
            first_line = table->records.line;
        }
        if (kind != LINE_IS_OTHER) {
            return kind == LINE_IS_HEADER;
        }
    }
    table->records.line = first_line;
    return first_line > 0 || fail(error, "the file is empty");
}

Table *table_open(const char *path, const FileTail *tail, Error *error) {
    Source *source = source_open(path, tail, error);
    if (!source) {
        return NULL;
    }
    Table *table = allocate(1, sizeof *table);
    records_open(&table->records, source);
    if (!find_header(table, error)) {
        table_fail(table, error);
        table_close(table);
        return NULL;
    }
    return table;
}

void table_close(Table *table) {
    if (!table) {
        return;
    }
    records_close(&table->records);
    header_free(&table->header);
    text_free(&table->fields.unquoted);
    free(table->header_line);
    free(table);
}

const char *table_name(const Table *table) {
    return source_name(table->records.source);
}

bool table_has_column(const Table *table, const char *name) {
    return header_find(&table->header, name, 0) != NO_COLUMN;
}

bool table_require(const Table *table, const char *name, Error *error) {
    return table_has_column(table, name) || fail(error, "the header lacks the column %s", name);
}

bool table_ends_with(const Table *table, const char *name) {
    return header_find(&table->header, name, 0) + 1 == table->header.count;
}

bool table_is_cut_within(const Table *table, const char *header) {
    return table->header_is_cut &&
           strncmp(table->header_line, header, strlen(table->header_line)) == 0;
}

void table_select(Table *table, const char *const *names, size_t count) {
    table->selected = names;
    table->cell_count = count;
    table->in_order = !table->header.padded;
    table->ambiguous = NULL;
    table->number_cell = 0;
    for (size_t i = 0; i < count; i++) {
        table->sources[i] = header_find(&table->header, names[i], 0);
        table->in_order &= table->sources[i] == i;
        if (header_find(&table->header, names[i], table->sources[i] + 1) != NO_COLUMN) {
            table->ambiguous = names[i];
        }
    }
}

void table_allow_lack(Table *table, size_t count) {
    table->optional_count = count;
}

static const Span *selected_cells(Table *table) {
    if (table->in_order) {
        return table->fields.cells;
    }
    for (size_t i = 0; i < table->cell_count; i++) {
        size_t source = table->sources[i];
        Span cell = source != NO_COLUMN ? table->fields.cells[source] : (Span){"", 0};
        table->cells[i] = table->header.padded ? trimmed(cell) : cell;
    }
    return table->cells;
}

static bool starts_with_digit(Span cell) {
    return cell.length > 0 && cell.data[0] >= '0' && cell.data[0] <= '9';
}

static bool has_number(Table *table, const Span *cells) {
    if (starts_with_digit(cells[table->number_cell])) {
        return true;
    }
    for (size_t i = 0; i < table->cell_count; i++) {
        if (starts_with_digit(cells[i])) {
            table->number_cell = i;
            return true;
        }
    }
    return false;
}

/* Other columns may hold something, such as a data frame's index. */
static bool all_empty(const Table *table, const Span *cells) {
    size_t filled = 0;
    for (size_t i = 0; i < table->cell_count; i++) {
        filled += trimmed(cells[i]).length;
    }
    return filled == 0;
}

/* Where files were joined, each may have a dialect and a column order of its own. */
static bool follow_new_header(Table *table, const CsvRecord *record, Error *error) {
    for (size_t i = 0; i + table->optional_count < table->cell_count; i++) {
        if (table->sources[i] != NO_COLUMN && !table_has_column(table, table->selected[i])) {
            return fail(error,
                        "another header starts here and lacks the column %s; give joined files "
                        "one by one",
                        table->selected[i]);
        }
    }
    keep_header_line(table, record);
    table->decimal_mark = 0;
    table_select(table, table->selected, table->cell_count);
    return true;
}

/* Whether the lines that follow are the rest of a title and then a header, left in `record`. */
static bool title_leads_to_header(Table *table, CsvRecord *record) {
    uint64_t title_line = table->records.line;
    Error ignored;
    for (size_t tried = 0; tried < MOST_TITLE_LINES; tried++) {
        if (!next_filled_line(table, record, &ignored) || is_end(record)) {
            break;
        }
        if (header_parse(record->text, &table->header, &ignored) == LINE_IS_HEADER) {
            return true;
        }
        if (memchr(record->text.data, table->header.separator, record->text.length)) {
            break;
        }
    }
    table->records.line = title_line;
    return false;
}

static bool split(Table *table, const CsvRecord *record, Error *error) {
    const CsvHeader *header = &table->header;
    CellList *fields = &table->fields;
    if (!(record->quoted ? split_quoted(record->text, header->separator, fields, error)
                         : split_plain(record->text, header->separator, fields, error))) {
        return false;
    }
    return fields->count == header->count ||
           fail(error, "the row has %zu field%s where the header has %zu", fields->count,
                plural(fields->count), header->count);
}

static bool ends_with_header(const Table *table, Span row) {
    size_t length = strlen(table->header_line);
    return row.length > length &&
           memcmp(row.data + row.length - length, table->header_line, length) == 0;
}

static bool has_no_zero_bytes(Span row, Error *error) {
    return !memchr(row.data, '\0', row.length) ||
           fail(error, "the row holds zero bytes: the file is damaged, or joins files of "
                       "different encodings");
}

/* For a record that does not fit the header, and is neither blank nor cut. True if it starts
 * another file; otherwise `error`, which says how it does not fit, stands or is improved. */
static bool follow_joined_file(Table *table, CsvRecord *record, Error *error) {
    Span row = without_bom(record->text);
    if (!has_no_zero_bytes(row, error)) {
        return false;
    }
    /* A separator before the header is a data frame's unnamed index. */
    if (ends_with_header(table, row) && row.data[0] != table->header.separator) {
        return fail(error, "a header starts inside this row: the file before it was cut or lacks "
                           "its last newline; give joined files one by one");
    }
    Error ignored;
    bool is_lone = !memchr(row.data, table->header.separator, row.length);
    return (header_parse(row, &table->header, &ignored) == LINE_IS_HEADER ||
            (is_lone && title_leads_to_header(table, record))) &&
           follow_new_header(table, record, error);
}

static bool can_read_rows(const Table *table, Error *error) {
    if (table->ambiguous) {
        return fail(error, "the header has two columns named %s", table->ambiguous);
    }
    return table->header.count > 0 || fail(error, "no line names the columns");
}

TableStatus table_next(Table *table, const Span **cells, Error *error) {
    RecordReader *records = &table->records;
    CsvRecord record;
    while (can_read_rows(table, error) && records_next(records, MOST_ROW_LINES, &record, error)) {
        table->row_lacks_newline = !record.terminated;
        if (split(table, &record, error)) {
            *cells = selected_cells(table);
            if (has_number(table, *cells)) {
                return TABLE_ROW;
            }
            if (all_empty(table, *cells)) {
                continue;
            }
            if (!has_no_zero_bytes(record.text, error)) {
                break;
            }
            if (header_parse(record.text, &table->header, error) != LINE_IS_HEADER) {
                return TABLE_ROW;
            }
            if (!record.terminated) {
                return TABLE_CUT;
            }
            if (!follow_new_header(table, &record, error)) {
                break;
            }
        } else if (is_end(&record)) {
            return TABLE_END;
        } else if (is_blank(record.text)) {
            continue;
        } else if (records->line == records->next_line &&
                   table->fields.count <= table->header.count) {
            return TABLE_CUT;
        } else if (!follow_joined_file(table, &record, error)) {
            break;
        }
    }
    table_fail(table, error);
    return TABLE_ERROR;
}

bool table_lacks_newline(const Table *table) {
    return table->row_lacks_newline;
}

TableStatus table_read_rows(Table *table, RowFunction *read, void *context, Error *error) {
    const Span *cells = NULL;
    TableStatus status;
    while ((status = table_next(table, &cells, error)) == TABLE_ROW) {
        if (!read(context, cells, error)) {
            table_fail(table, error);
            return table->row_lacks_newline ? TABLE_CUT : TABLE_ERROR;
        }
    }
    return status;
}

size_t find_keyword(Span cell, const char *const *names, size_t count) {
    cell = trimmed(cell);
    size_t i = 0;
    while (i < count && (cell.length != strlen(names[i]) ||
                         strncasecmp(cell.data, names[i], cell.length) != 0)) {
        i++;
    }
    return i;
}

bool table_real(Table *table, Span cell, const char *column, double *value, Error *error) {
    cell = trimmed(cell);
    if (cell.length == 0) {
        return fail(error, "%s is empty; if it stands for NaN, write nan there", column);
    }
    char digits[MOST_NUMBER_BYTES];
    size_t length = cell.length < sizeof digits ? cell.length : 0;
    char mark = 0;
    for (size_t i = 0; i < length; i++) {
        bool is_mark = cell.data[i] == '.' || cell.data[i] == ',';
        mark = is_mark ? cell.data[i] : mark;
        digits[i] = is_mark ? '.' : cell.data[i];
    }
    digits[length] = '\0';
    char *end = NULL;
    *value = strtod(digits, &end);
    if (length == 0 || end != digits + length) {
        return refuse_cell(cell, column, "not a number in plain digits", error);
    }
    if (mark && table->decimal_mark && mark != table->decimal_mark) {
        Error cause;
        fail(&cause,
             "but earlier numbers have \"%c\" as their decimal mark; save the file without "
             "thousands separators",
             table->decimal_mark);
        return refuse_cell(cell, column, cause.message, error);
    }
    table->decimal_mark = mark ? mark : table->decimal_mark;
    return true;
}

uint64_t table_line(const Table *table) {
    return table->records.line;
}

bool table_fail(const Table *table, Error *error) {
    return fail_at(error, table_name(table), table->records.line);
}
