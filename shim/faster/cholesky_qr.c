#include "shim/faster/cholesky_qr.h"

#include "core/call/region.h"

#include <stdlib.h>

enum { BLOCK_BYTES = 256 << 10, LEAST_BLOCK_ROWS = 512 };

/* Of the second Gram matrix from the identity, by any column's sum. */
static const double MOST_DEVIATION = 0.25;

double tall_qr_most_condition(Precision precision) {
    return scalar_size(precision) == sizeof(float) ? 500 : 1e6;
}

/* Of an upper triangle, less so much on its diagonal. */
static double one_norm(Matrix a, double shift) {
    double norm = 0;
    for (int64_t column = 0; column < a.columns; column++) {
        double sum = magnitude_of(element_of(a, column, column) - shift);
        for (int64_t row = 0; row < column; row++) {
            sum += magnitude_of(element_of(a, row, column));
        }
        norm = sum <= norm ? norm : sum;
    }
    return norm;
}

/* Nothing has overflowed, and what has underflowed does not matter. A NaN fails too. */
static bool is_well_scaled(Matrix gram) {
    double limit = scalar_size(gram.precision) == sizeof(float) ? 1e24 : 1e240;
    for (int64_t i = 0; i < gram.rows; i++) {
        double square = __real__ element_of(gram, i, i);
        if (!(square > 1 / limit && square < limit)) {
            return false;
        }
    }
    return true;
}

static bool factor_gram(const FasterCall *job, Matrix gram) {
    return call_routine(
        job, FAMILY_POTRF,
        (const Value[]){{.letter = 'U'}, {.integer = gram.rows}, MATRIX_VALUES(gram)});
}

static bool is_well_conditioned(const FasterCall *job, Matrix r, Matrix inverse) {
    matrix_copy(inverse, r);
    return call_routine(job, FAMILY_TRTRI,
                        (const Value[]){{.letter = 'U'},
                                        {.letter = 'N'},
                                        {.integer = r.rows},
                                        MATRIX_VALUES(inverse)}) &&
           one_norm(r, 0) * one_norm(inverse, 0) <= tall_qr_most_condition(r.precision);
}

static Matrix block_at(const TallQr *qr, Matrix a, int64_t row) {
    Matrix block = matrix_at(qr->blocks[0].data, least(qr->blocks[0].rows, a.rows - row), a.columns,
                             a.precision);
    matrix_copy(block, submatrix(a, row, 0, block.rows, a.columns));
    return block;
}

bool tall_qr_factor(const FasterCall *job, Matrix a, TallQr *qr, BlockVisitor *visit,
                    void *context) {
    int64_t n = a.columns;
    /* An odd multiple of the cache's line, so that the columns do not evict each other. */
    int64_t step = most(LEAST_BLOCK_ROWS, BLOCK_BYTES / n / (int64_t)element_size(a.precision)) *
                       (int64_t)library_threads(job->library) / 32 * 32 +
                   16;
    *qr = (TallQr){matrix_new(n, n, a.precision),
                   matrix_new(n, n, a.precision),
                   {matrix_new(step, n, a.precision), matrix_new(step, n, a.precision)}};
    if (!qr->r.data || !qr->second_r.data || !qr->blocks[0].data || !qr->blocks[1].data) {
        return false;
    }
    bool goes_on = true;
    matrix_clear(qr->r);
    for (int64_t row = 0; goes_on && row < a.rows; row += step) {
        goes_on = host_add_gram(job, block_at(qr, a, row), qr->r);
    }
    goes_on = goes_on && is_well_scaled(qr->r) && factor_gram(job, qr->r) &&
              is_well_conditioned(job, qr->r, qr->second_r);
    matrix_clear(qr->second_r);
    for (int64_t row = 0; goes_on && row < a.rows; row += step) {
        Matrix block = block_at(qr, a, row);
        goes_on = host_apply_triangle(job, FAMILY_TRSM, "RUN", qr->r, block) &&
                  host_add_gram(job, block, qr->second_r) &&
                  (!visit || visit(job, block, row, context));
    }
    return goes_on && one_norm(qr->second_r, 1) <= MOST_DEVIATION &&
           factor_gram(job, qr->second_r) &&
           host_apply_triangle(job, FAMILY_TRMM, "LUN", qr->second_r, qr->r);
}

void tall_qr_free(const TallQr *qr) {
    free(qr->r.data);
    free(qr->second_r.data);
    free(qr->blocks[0].data);
    free(qr->blocks[1].data);
}
