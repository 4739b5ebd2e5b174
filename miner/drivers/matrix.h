/* The seeded numbers and row-major matrices that the workloads are made of. */
#ifndef OPSCOPE_MINER_DRIVERS_MATRIX_H
#define OPSCOPE_MINER_DRIVERS_MATRIX_H

#include <stddef.h>
#include <stdint.h>

/* Start from `(Random){seed}`. */
typedef struct {
    uint64_t state;
} Random;

uint64_t random_below(Random *random, uint64_t limit);
double random_uniform(Random *random); /* between 0 and 1, and never either */
float random_normal(Random *random);

/* Owns its values. */
typedef struct {
    int rows, columns;
    float *values;
} Matrix;

static inline size_t matrix_size(Matrix matrix) {
    return (size_t)matrix.rows * (size_t)matrix.columns;
}

static inline float *matrix_row(Matrix matrix, int row) {
    return matrix.values + (size_t)row * (size_t)matrix.columns;
}

Matrix matrix_zeros(int rows, int columns);
Matrix matrix_normal(int rows, int columns, float deviation, Random *random);
void matrix_free(Matrix matrix);

/* One cblas_sgemm call, into a new matrix that is also added to the checksum. */
Matrix multiply(Matrix lhs, Matrix rhs, uint64_t *checksum);

void matrix_relu(Matrix matrix);

/* Adds `addend`, and frees it. */
void matrix_absorb(Matrix sum, Matrix addend);

/* Adds every bit of the values to a checksum. */
uint64_t matrix_checksum(uint64_t checksum, Matrix matrix);

#endif
