/* A matrix with any steps between its rows and its columns, so that transposing it is free. */
#ifndef OPSCOPE_SHIM_FASTER_MATRIX_H
#define OPSCOPE_SHIM_FASTER_MATRIX_H

#include "core/call/call.h"

/* One of the two steps is 1. Both count elements. */
typedef struct {
    char *data;
    int64_t rows, columns;
    int64_t row_step, column_step;
    Precision precision;
    bool is_conjugated; /* it stands for the conjugates of what is stored */
} Matrix;

/* With all of its elements, also where the operand is a triangle. */
static inline Matrix matrix_of(const Operand *operand) {
    return (Matrix){(char *)operand->data,
                    (int64_t)operand_rows(operand),
                    (int64_t)operand_columns(operand),
                    operand->by_rows ? operand->stride : 1,
                    operand->by_rows ? 1 : operand->stride,
                    operand->precision,
                    false};
}

/* By columns, with no padding. */
static inline Matrix matrix_at(void *data, int64_t rows, int64_t columns, Precision precision) {
    return (Matrix){data, rows, columns, 1, rows, precision, false};
}

static inline Matrix transpose(Matrix a) {
    return (Matrix){a.data,     a.columns,   a.rows,         a.column_step,
                    a.row_step, a.precision, a.is_conjugated};
}

static inline char *element_at(Matrix a, int64_t row, int64_t column) {
    return a.data +
           (row * a.row_step + column * a.column_step) * (int64_t)element_size(a.precision);
}

static inline Matrix submatrix(Matrix a, int64_t row, int64_t column, int64_t rows,
                               int64_t columns) {
    return (Matrix){element_at(a, row, column),
                    rows,
                    columns,
                    a.row_step,
                    a.column_step,
                    a.precision,
                    a.is_conjugated};
}

static inline uint64_t matrix_bytes(Matrix a) {
    return (uint64_t)(a.rows * a.columns) * element_size(a.precision);
}

static inline bool is_by_columns(Matrix a) {
    return a.row_step == 1 && (a.columns == 1 || a.column_step >= a.rows);
}

/* Of one that is by columns. */
static inline int64_t leading_dimension(Matrix a) {
    return a.columns > 1 ? a.column_step : a.rows;
}

/* Elements as doubles. Setting one of a real matrix drops the imaginary part. */
typedef double _Complex Number;
Number element_of(Matrix a, int64_t row, int64_t column);
void set_element(Matrix a, int64_t row, int64_t column, Number value);

Scalar scalar_of(double value, Precision precision);
Number number_of(Scalar scalar, Precision precision);

/* As LAPACK measures pivots. */
static inline double magnitude_of(Number value) {
    return __builtin_fabs(__real__ value) + __builtin_fabs(__imag__ value);
}

/* Frobenius's. */
double matrix_norm(Matrix a);

/* Of equal shapes, which do not overlap. The target is not conjugated. */
void matrix_copy(Matrix target, Matrix source);
void matrix_clear(Matrix a);

/* These compare bits, and so raise no floating-point flag. */
bool element_is_zero(Matrix a, int64_t row, int64_t column);
bool matrices_are_equal(Matrix a, Matrix b);

/* Whether its columns are of like size, and nearly all have something off the diagonal. The QR
 * algorithm keeps the small values of a graded matrix, as dividing and conquering does not, and has
 * little to do on a diagonal one. With 'U' or 'L', that triangle stands for a symmetric matrix. */
bool has_ordinary_columns(Matrix a, char uplo);

#endif
