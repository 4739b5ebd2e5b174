/* Three sites with known answers, for the tests of reports and input: three_sites [CALLS]
 *
 * Each makes CALLS products (5 by default) with one rhs of 16 x 16. `repeated` has 32 rows that
 * never change, `drifting` 16 that move by 1% a call, and `fresh` 8 that are new and mostly zero.
 */
#include <cblas.h>
#include <stdlib.h>

enum { SIDE = 16, REPEATED_ROWS = 32, DRIFTING_ROWS = 16, FRESH_ROWS = 8 };

static float weights[SIDE * SIDE];
static float result[REPEATED_ROWS * SIDE];

static void randomize(float *values, int count, double density) {
    for (int i = 0; i < count; i++) {
        values[i] = drand48() < density ? (float)(2 * drand48() - 1) : 0;
    }
}

static void multiply(const float *input, int rows) {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, SIDE, SIDE, 1, input, SIDE,
                weights, SIDE, 0, result, SIDE);
}

static void repeated(const float *input) {
    multiply(input, REPEATED_ROWS);
}

static void drifting(float *input) {
    for (int i = 0; i < DRIFTING_ROWS * SIDE; i++) {
        input[i] *= 1.01F;
    }
    multiply(input, DRIFTING_ROWS);
}

static void fresh(void) {
    float input[FRESH_ROWS * SIDE];
    randomize(input, FRESH_ROWS * SIDE, 0.3);
    multiply(input, FRESH_ROWS);
}

int main(int argc, char **argv) {
    float fixed[REPEATED_ROWS * SIDE];
    float moving[DRIFTING_ROWS * SIDE];
    srand48(1);
    randomize(weights, SIDE * SIDE, 1);
    randomize(fixed, REPEATED_ROWS * SIDE, 1);
    randomize(moving, DRIFTING_ROWS * SIDE, 1);
    for (long calls = argc > 1 ? strtol(argv[1], NULL, 10) : 5; calls > 0; calls--) {
        repeated(fixed);
        drifting(moving);
        fresh();
    }
    return 0;
}
