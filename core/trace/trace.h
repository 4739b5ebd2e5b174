/* The trace format: one column table, and the writer and reader made from it.
 * docs/formats.md is the specification. */
#ifndef OPSCOPE_CORE_TRACE_TRACE_H
#define OPSCOPE_CORE_TRACE_TRACE_H

#include "core/base/error.h"
#include "core/content/sample.h"

enum { TRACE_MAJOR_VERSION = 1, TRACE_MINOR_VERSION = 2 };

typedef enum {
    ROW_UNKNOWN,
    ROW_CALL,
    ROW_COUNT,
    ROW_SITE,
    ROW_SKETCH,
    ROW_PROCESS,
    ROW_LIBRARY,
    ROW_NOTE,
    ROW_GAP,
    ROW_END,
    ROW_CLOCK,
    ROW_RUN,
    ROW_SERVED,
    ROW_WATCH,
    ROW_TIMED,
    ROW_BETWEEN,
    ROW_MACHINE,
    ROW_PROFILE,
    ROW_KIND_COUNT
} RowKind;

/* The part of a product that earlier calls had computed. */
typedef enum {
    DELTA_UNEXAMINED,
    DELTA_NONE,
    DELTA_ROWS,       /* of lhs, out of m */
    DELTA_COLUMNS,    /* of rhs, out of n */
    DELTA_LHS_SLICES, /* columns of lhs, out of k */
    DELTA_RHS_SLICES, /* rows of rhs, out of k */
    DELTA_KIND_COUNT
} DeltaKind;

/* How many rows, columns or slices the product has. */
static inline uint64_t delta_extent(DeltaKind kind, Shape shape) {
    if (kind == DELTA_ROWS) {
        return shape.m;
    }
    return kind == DELTA_COLUMNS ? shape.n : shape.k;
}

typedef struct {
    bool present;
    bool single; /* written as floats, not doubles */
    Sample sample;
} SampleCell;

/* COLUMN(name, cell type, C type, the minor version that added it). A `total` is always written. A
 * `number` or `digest` of 0 is an empty cell. A new column goes last and is a number: text belongs
 * in `detail`. */
#define TRACE_COLUMNS(COLUMN)                                                                      \
    COLUMN(kind, kind, RowKind, 0)                                                                 \
    COLUMN(process, total, uint64_t, 0)                                                            \
    COLUMN(thread, number, uint64_t, 0)                                                            \
    COLUMN(sequence, number, uint64_t, 0)                                                          \
    COLUMN(id, number, uint64_t, 0)                                                                \
    COLUMN(site, text, Span, 0)                                                                    \
    COLUMN(calls, total, uint64_t, 0)                                                              \
    COLUMN(flops, total, uint64_t, 0)                                                              \
    COLUMN(ns, total, uint64_t, 0)                                                                 \
    COLUMN(m, number, uint64_t, 0)                                                                 \
    COLUMN(k, number, uint64_t, 0)                                                                 \
    COLUMN(n, number, uint64_t, 0)                                                                 \
    COLUMN(flags, text, Span, 0)                                                                   \
    COLUMN(product, digest, uint64_t, 0)                                                           \
    COLUMN(lhs, digest, uint64_t, 0)                                                               \
    COLUMN(rhs, digest, uint64_t, 0)                                                               \
    COLUMN(witnessed, number, uint64_t, 0)                                                         \
    COLUMN(weight, number, uint64_t, 0)                                                            \
    COLUMN(delta, delta, DeltaKind, 0)                                                             \
    COLUMN(reused, number, uint64_t, 0)                                                            \
    COLUMN(delta_weight, number, uint64_t, 0)                                                      \
    COLUMN(lhs_sample, sample, SampleCell, 0)                                                      \
    COLUMN(rhs_sample, sample, SampleCell, 0)                                                      \
    COLUMN(detail, quoted, Span, 0)                                                                \
    COLUMN(start, number, uint64_t, 1)                                                             \
    COLUMN(drawn, number, uint64_t, 1)                                                             \
    COLUMN(equal_rows, number, uint64_t, 1)                                                        \
    COLUMN(equal_columns, number, uint64_t, 1)

/* Spans are borrowed: from the writer's caller, or from the cells given to the reader. */
typedef struct {
#define COLUMN_MEMBER(name, cell, type, minor) type name;
    TRACE_COLUMNS(COLUMN_MEMBER)
#undef COLUMN_MEMBER
    /* With "-". pandas warns where a column has text in some stretches of a file and not in others.
     */
    bool fills_text_columns;
} TraceRow;

#define COLUMN_INDEX(name, cell, type, minor) COLUMN_##name,
enum { TRACE_COLUMNS(COLUMN_INDEX) TRACE_COLUMN_COUNT };
#undef COLUMN_INDEX

/* Those of a call's row that hold text, beside its site. */
static inline bool is_text_column(int column) {
    return (column >= COLUMN_flags && column <= COLUMN_rhs) || column == COLUMN_delta ||
           column == COLUMN_lhs_sample || column == COLUMN_rhs_sample;
}

extern const char *const trace_column_names[TRACE_COLUMN_COUNT];
extern const char *const row_kind_names[ROW_KIND_COUNT];
extern const char *const delta_kind_names[DELTA_KIND_COUNT];

/* The first line of a trace, with its newline. */
const char *trace_header(void);

/* No fewer bytes than trace_write_row needs. */
size_t trace_row_bound(const TraceRow *row);

/* Writes one line and returns its end. Allocates nothing, so a signal handler may call it; only
 * samples touch floating-point state. */
char *trace_write_row(const TraceRow *row, char *out);

/* The same line, added to a text. */
void text_add_row(Text *text, const TraceRow *row);

/* Reads one row from its unquoted cells, in the order of the column table. A row of an unknown
 * kind yields just that kind. Errors name the column; the caller adds file and line. */
bool trace_read_row(const Span cells[TRACE_COLUMN_COUNT], TraceRow *row, Error *error);

/* Fails with `COLUMN is "CELL", CAUSE`, and shortens a long cell. */
bool refuse_cell(Span cell, const char *column, const char *cause, Error *error);

/* A whole number, or 0 for an empty cell. Takes the "12.0" and "1.2e1" of data tools, and refuses
 * an exponent form that has lost digits. */
bool trace_parse_number(Span cell, const char *column, uint64_t *value, Error *error);

#endif
