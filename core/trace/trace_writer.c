#include "core/trace/trace.h"

#include <stdlib.h>

#define COLUMN_NAME(name, cell, type, minor) #name,
const char *const trace_column_names[TRACE_COLUMN_COUNT] = {TRACE_COLUMNS(COLUMN_NAME)};

const char *const row_kind_names[ROW_KIND_COUNT] = {
    [ROW_UNKNOWN] = "",        [ROW_CALL] = "call",       [ROW_COUNT] = "count",
    [ROW_SITE] = "site",       [ROW_SKETCH] = "sketch",   [ROW_PROCESS] = "process",
    [ROW_LIBRARY] = "library", [ROW_NOTE] = "note",       [ROW_GAP] = "gap",
    [ROW_END] = "end",         [ROW_CLOCK] = "clock",     [ROW_RUN] = "run",
    [ROW_SERVED] = "served",   [ROW_WATCH] = "watch",     [ROW_TIMED] = "timed",
    [ROW_BETWEEN] = "between", [ROW_MACHINE] = "machine", [ROW_PROFILE] = "profile",
};

const char *const delta_kind_names[DELTA_KIND_COUNT] = {
    [DELTA_UNEXAMINED] = "",
    [DELTA_NONE] = "none",
    [DELTA_ROWS] = "rows",
    [DELTA_COLUMNS] = "columns",
    [DELTA_LHS_SLICES] = "lhs-slices",
    [DELTA_RHS_SLICES] = "rhs-slices",
};

const char *trace_header(void) {
#define COMMA_AND_NAME(name, cell, type, minor) "," #name
    static const char line[] = TRACE_COLUMNS(COMMA_AND_NAME) "\n";
    return line + 1;
}

static char *write_bytes(char *out, Span bytes) {
    if (bytes.length > 0) {
        memcpy(out, bytes.data, bytes.length);
    }
    return out + bytes.length;
}

static char *write_kind(char *out, const RowKind *kind) {
    return write_bytes(out, span_of(row_kind_names[*kind]));
}

static char *write_delta(char *out, const DeltaKind *kind) {
    return write_bytes(out, span_of(delta_kind_names[*kind]));
}

static char *write_total(char *out, const uint64_t *value) {
    char *end = out + 1;
    for (uint64_t rest = *value; rest >= 10; rest /= 10) {
        end++;
    }
    uint64_t rest = *value;
    for (char *digit = end; digit > out; rest /= 10) {
        *--digit = (char)('0' + rest % 10);
    }
    return end;
}

static char *write_number(char *out, const uint64_t *value) {
    return *value ? write_total(out, value) : out;
}

/* The leading letter keeps spreadsheets and data frames from taking it for a number. */
static char *write_digest(char *out, const uint64_t *digest) {
    if (*digest) {
        *out++ = 'x';
        for (int shift = 60; shift >= 0; shift -= 4) {
            *out++ = "0123456789abcdef"[(*digest >> shift) & 15];
        }
    }
    return out;
}

/* Quoted even without need: DuckDB decides from the first rows whether a file uses quotes. */
static char *write_quoted(char *out, const Span *text) {
    if (text->length > 0) {
        *out++ = '"';
        for (size_t i = 0; i < text->length; i++) {
            if (text->data[i] == '"') {
                *out++ = '"';
            }
            *out++ = text->data[i];
        }
        *out++ = '"';
    }
    return out;
}

static char *write_text(char *out, const Span *text) {
    bool special = false;
    for (size_t i = 0; i < text->length; i++) {
        char byte = text->data[i];
        special |= (byte == '"') | (byte == ',') | (byte == '\n') | (byte == '\r');
    }
    return special ? write_quoted(out, text) : write_bytes(out, *text);
}

static char *write_sample(char *out, const SampleCell *cell) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    if (!cell->present) {
        return out;
    }
    /* The spare element pads the last group of three bytes with zeros. */
    union {
        float singles[SAMPLE_VALUES + 2];
        double doubles[SAMPLE_VALUES + 2];
        unsigned char bytes[(SAMPLE_VALUES + 2) * sizeof(double)];
    } packed;
    for (size_t i = 0; i < SAMPLE_VALUES + 2; i++) {
        double value = i < SAMPLE_VALUES ? cell->sample.values[i] : 0;
        value = i == SAMPLE_VALUES ? cell->sample.norm : value;
        if (cell->single) {
            packed.singles[i] = (float)value;
        } else {
            packed.doubles[i] = value;
        }
    }
    *out++ = cell->single ? 's' : 'd';
    size_t size = (SAMPLE_VALUES + 1) * (cell->single ? sizeof(float) : sizeof(double));
    for (size_t i = 0; i < size; i += 3) {
        const unsigned char *bytes = &packed.bytes[i];
        uint32_t group = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
        out[0] = digits[group >> 18];
        out[1] = digits[group >> 12 & 63];
        out[2] = digits[group >> 6 & 63];
        out[3] = digits[group & 63];
        out += 4;
    }
    return out;
}

size_t trace_row_bound(const TraceRow *row) {
    const size_t per_cell = 24; /* 20 digits, or two quotes, and a comma */
    const size_t per_sample = 2 * sizeof(Sample);
    return TRACE_COLUMN_COUNT * per_cell + FACTOR_COUNT * per_sample +
           2 * (row->site.length + row->flags.length + row->detail.length);
}

static char *write_filler(char *out, const TraceRow *row, int column) {
    if (is_text_column(column) && row->fills_text_columns) {
        *out++ = '-';
    }
    return out;
}

char *trace_write_row(const TraceRow *row, char *out) {
#define WRITE_CELL(name, cell, type, minor)                                                        \
    out = write_filler(write_##cell(out, &row->name), row, COLUMN_##name);                         \
    *out++ = ',';
    TRACE_COLUMNS(WRITE_CELL)
    out[-1] = '\n';
    return out;
}

void text_add_row(Text *text, const TraceRow *row) {
    char *line = malloc(trace_row_bound(row));
    if (line) {
        text_append(text, (Span){line, (size_t)(trace_write_row(row, line) - line)});
    }
    text->failed |= !line;
    free(line);
}
