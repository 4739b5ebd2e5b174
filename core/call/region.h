/* The words in which the routine table says what a routine touches, and the operands that they
 * stand for. All is inline, so that a row becomes straight code. */
#ifndef OPSCOPE_CORE_CALL_REGION_H
#define OPSCOPE_CORE_CALL_REGION_H

#include "core/call/operand.h"

/* An array argument, with its leading dimension or increment. */
typedef struct {
    const void *data;
    int64_t step;
} Array;

/* What a region holds. Real numbers are those of a complex routine's precision too. */
typedef enum { HOLDS_ELEMENTS, HOLDS_REALS, HOLDS_INTEGERS } Holds;

typedef struct {
    Array array;
    Holds holds;
    int64_t rows, columns; /* as the routine uses it */
    bool is_transposed;    /* in memory */
    bool is_vector;
    char uplo; /* the stored triangle, or 0 for all */
    Fill fill;
} Region;

static inline int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t most(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline bool transposes(char trans) {
    return trans == 'T' || trans == 'C';
}

static inline Region matrix(Array array, int64_t rows, int64_t columns) {
    return (Region){.array = array, .rows = rows, .columns = columns};
}

/* A column. */
static inline Region vector(Array array, int64_t count) {
    return (Region){.array = array, .rows = count, .columns = 1, .is_vector = true};
}

static inline Region triangle(Array array, int64_t order, char uplo, Fill fill) {
    return (Region){.array = array, .rows = order, .columns = order, .uplo = uplo, .fill = fill};
}

static inline Region triangular(Array array, int64_t order, char uplo, char diag) {
    return triangle(array, order, uplo, diag == 'U' ? FILL_UNIT : FILL_ZERO);
}

/* With no leading dimension of its own. */
static inline Region packed(Array array, int64_t rows, int64_t columns) {
    return matrix((Array){array.data, rows}, rows, columns);
}

static inline Region reals(Array array, int64_t count) {
    Region region = vector(array, count);
    region.holds = HOLDS_REALS;
    return region;
}

static inline Region integers(Array array, int64_t count) {
    Region region = vector(array, count);
    region.holds = HOLDS_INTEGERS;
    return region;
}

/* What lies below the diagonal, where QR leaves its Householder vectors. */
static inline Region reflectors(Array array, int64_t rows, int64_t count) {
    Region region = triangular(array, rows, 'L', 'U');
    region.columns = count;
    return region;
}

/* BLAS's op(): the region has these sizes once the flag has been applied to what is stored. */
static inline Region op(char trans, Region region) {
    region.is_transposed = transposes(trans);
    return region;
}

static inline Region transposed(Region region) {
    int64_t rows = region.rows;
    region.rows = region.columns;
    region.columns = rows;
    region.is_transposed = !region.is_transposed;
    return region;
}

/* Larger operands cannot exist, and refusing them keeps all later arithmetic in range. */
static inline bool fits_in_memory(int64_t lines, uint64_t step) {
    uint64_t extent;
    return !__builtin_mul_overflow((uint64_t)lines, step, &extent) && extent >> 44 == 0;
}

/* False for a region that is empty or that no library would accept. Reads none of it. */
static inline bool region_view(Region region, bool row_major, Precision precision,
                               Operand *operand) {
    bool by_rows = (row_major || region.is_vector) != region.is_transposed;
    int64_t lines = by_rows ? region.rows : region.columns;
    int64_t length = by_rows ? region.columns : region.rows;
    int64_t step = region.array.step;
    bool runs_back = region.is_vector && step < 0;
    bool is_valid = region.array.data && lines > 0 && length > 0 && (runs_back || step >= length) &&
                    fits_in_memory(lines, runs_back ? -(uint64_t)step : (uint64_t)step);
    if (__builtin_expect(!is_valid, false)) {
        return false;
    }
    /* With a negative increment the pointer is the lowest address, that of the last element. */
    int64_t first = runs_back ? (1 - lines) * step * (int64_t)element_size(precision) : 0;
    Part part = (region.uplo == 'U') == row_major ? PART_FROM_DIAGONAL : PART_UP_TO_DIAGONAL;
    operand->data = (const char *)region.array.data + first;
    operand->lines = (uint64_t)lines;
    operand->length = (uint64_t)length;
    operand->stride = step;
    operand->by_rows = by_rows;
    operand->precision = precision;
    operand->part = region.uplo ? part : PART_WHOLE;
    operand->fill = region.fill;
    /* A column of adjacent elements is read faster as one line. */
    if (__builtin_expect(step == 1 && !region.uplo, false)) {
        operand->lines = 1;
        operand->length = (uint64_t)lines;
        operand->stride = lines;
        operand->by_rows = !by_rows;
    }
    return true;
}

#endif
