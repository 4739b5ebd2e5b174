/* Products of known structure: shapes times distributions times seeds. */
#include "core/base/mix.h"
#include "core/base/opscope.h"
#include "miner/drivers/driver.h"
#include "miner/drivers/matrix.h"

#include <math.h>

static const char USAGE[] = "[OUT.csv]";
static const char ABOUT[] =
    "Records products of three shapes, three seeds and seven distributions, with every call "
    "sketched, and prints their structure. The trace is opscope.csv by default.";

enum { SEEDS = 3, LOW_RANK = 4, OUTLIER_GAIN = 30 };

static const double ZERO_SHARE = 0.9;
static const double OUTLIER_SHARE = 0.01;
static const float ROW_STEP = 0.15F;

/* Each turns a matrix of normal values into one of its distribution. */
typedef void Distribution(Matrix matrix, Random *random);

static void make_uniform(Matrix matrix, Random *random) {
    for (size_t i = 0; i < matrix_size(matrix); i++) {
        matrix.values[i] = (float)(2 * random_uniform(random) - 1);
    }
}

static void make_sparse(Matrix matrix, Random *random) {
    for (size_t i = 0; i < matrix_size(matrix); i++) {
        matrix.values[i] = random_uniform(random) < ZERO_SHARE ? 0 : matrix.values[i];
    }
}

/* By hand, since a BLAS call would be in the trace. */
static void make_low_rank(Matrix matrix, Random *random) {
    Matrix basis = matrix_normal(LOW_RANK, matrix.columns, 1 / sqrtf(LOW_RANK), random);
    memset(matrix.values, 0, matrix_size(matrix) * sizeof *matrix.values);
    for (int row = 0; row < matrix.rows; row++) {
        for (int part = 0; part < LOW_RANK; part++) {
            float weight = random_normal(random);
            for (int column = 0; column < matrix.columns; column++) {
                matrix_row(matrix, row)[column] += weight * matrix_row(basis, part)[column];
            }
        }
    }
    matrix_free(basis);
}

static void make_outliers(Matrix matrix, Random *random) {
    for (size_t i = 0; i < matrix_size(matrix); i++) {
        matrix.values[i] *= random_uniform(random) < OUTLIER_SHARE ? OUTLIER_GAIN : 1;
    }
}

static void make_quantized(Matrix matrix, Random *random) {
    (void)random;
    for (size_t i = 0; i < matrix_size(matrix); i++) {
        matrix.values[i] = roundf(2 * matrix.values[i]) / 2;
    }
}

static void make_coherent(Matrix matrix, Random *random) {
    (void)random;
    for (size_t i = (size_t)matrix.columns; i < matrix_size(matrix); i++) {
        matrix.values[i] = matrix.values[i - (size_t)matrix.columns] + ROW_STEP * matrix.values[i];
    }
}

static const struct {
    const char *label;
    Distribution *reshape;
} DISTRIBUTIONS[] = {
    {"gaussian", NULL},          {"uniform", make_uniform},  {"sparse90", make_sparse},
    {"lowrank", make_low_rank},  {"outlier", make_outliers}, {"quantized", make_quantized},
    {"coherent", make_coherent},
};

static const Shape SHAPES[] = {{128, 128, 128}, {256, 64, 256}, {64, 256, 128}};

static Matrix draw(Distribution *reshape, uint64_t rows, uint64_t columns, Random *random) {
    Matrix matrix = matrix_normal((int)rows, (int)columns, 1, random);
    if (reshape) {
        reshape(matrix, random);
    }
    return matrix;
}

static uint64_t sweep(void) {
    uint64_t checksum = 0;
    for (size_t kind = 0; kind < sizeof DISTRIBUTIONS / sizeof *DISTRIBUTIONS; kind++) {
        opscope_label(DISTRIBUTIONS[kind].label);
        for (size_t run = 0; run < SEEDS * (sizeof SHAPES / sizeof *SHAPES); run++) {
            Shape shape = SHAPES[run / SEEDS];
            Random random = {mix(kind, run)};
            Matrix lhs = draw(DISTRIBUTIONS[kind].reshape, shape.m, shape.k, &random);
            Matrix rhs = draw(DISTRIBUTIONS[kind].reshape, shape.k, shape.n, &random);
            matrix_free(multiply(lhs, rhs, &checksum));
            matrix_free(lhs);
            matrix_free(rhs);
        }
    }
    return checksum;
}

int main(int argc, char **argv) {
    DriverArguments arguments = driver_arguments(argc, argv, 1, USAGE, ABOUT);
    if (arguments.workload_only) {
        return driver_print_checksum(sweep());
    }
    return driver_record(&arguments,
                         &(Recording){.trace = driver_operand(&arguments, 0, "opscope.csv"),
                                      .sketch_all = true,
                                      .topics = {TOPIC_STRUCTURE},
                                      .topic_count = 1});
}
