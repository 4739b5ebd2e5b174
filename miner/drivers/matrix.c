#include "miner/drivers/matrix.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "miner/base/memory.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>

static uint64_t random_bits(Random *random) {
    return random->state = mix(random->state, 1);
}

uint64_t random_below(Random *random, uint64_t limit) {
    return random_bits(random) % limit;
}

double random_uniform(Random *random) {
    return ((double)(random_bits(random) >> 12) + 0.5) * 0x1p-52;
}

/* Box and Muller's method. */
float random_normal(Random *random) {
    double radius = sqrt(-2 * log(random_uniform(random)));
    return (float)(radius * cos(2 * M_PI * random_uniform(random)));
}

Matrix matrix_zeros(int rows, int columns) {
    return (Matrix){rows, columns, allocate((size_t)rows * (size_t)columns, sizeof(float))};
}

Matrix matrix_normal(int rows, int columns, float deviation, Random *random) {
    Matrix matrix = matrix_zeros(rows, columns);
    for (size_t i = 0; i < matrix_size(matrix); i++) {
        matrix.values[i] = deviation * random_normal(random);
    }
    return matrix;
}

void matrix_free(Matrix matrix) {
    free(matrix.values);
}

Matrix multiply(Matrix lhs, Matrix rhs, uint64_t *checksum) {
    Matrix out = matrix_zeros(lhs.rows, rhs.columns);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, out.rows, out.columns, lhs.columns, 1,
                lhs.values, lhs.columns, rhs.values, rhs.columns, 0, out.values, out.columns);
    *checksum = matrix_checksum(*checksum, out);
    return out;
}

void matrix_relu(Matrix matrix) {
    for (size_t i = 0; i < matrix_size(matrix); i++) {
        matrix.values[i] = fmaxf(matrix.values[i], 0);
    }
}

void matrix_absorb(Matrix sum, Matrix addend) {
    for (size_t i = 0; i < matrix_size(sum); i++) {
        sum.values[i] += addend.values[i];
    }
    matrix_free(addend);
}

uint64_t matrix_checksum(uint64_t checksum, Matrix matrix) {
    return fingerprint_bytes(
        checksum, (Span){(const char *)matrix.values, matrix_size(matrix) * sizeof(float)});
}
