/* The thin SVD and least squares of an elongated matrix, from the small R of its CholeskyQR2. */
#include "core/call/region.h"
#include "shim/faster/cholesky_qr.h"
#include "shim/faster/outputs_of.h"
#include "shim/faster/standards.h"

#include <stdlib.h>

enum {
    LEAST_ELONGATION = 10,
    LEAST_SIDE = 8,
    MOST_SIDE = 512,
    LEAST_ELEMENTS = 100000,
    LARGE_ELEMENTS = 2000000,
};

static bool solves(const Call *call) {
    return traits_of(call->routine)->solves;
}

/* An estimate comes after the call, which has found the singular values. */
static bool has_been_well_conditioned(const Call *call) {
    Matrix values = matrix_of(&call->operands[ROLE_OUT + solves(call)]);
    return 4 * magnitude_of(element_of(values, 0, 0)) <
           tall_qr_most_condition(values.precision) *
               magnitude_of(element_of(values, values.rows - 1, 0));
}

static Speedup plan_tall(const FasterCall *job) {
    const Call *call = job->call;
    int64_t shorter = least((int64_t)call->shape.m, (int64_t)call->shape.k);
    int64_t longer = most((int64_t)call->shape.m, (int64_t)call->shape.k);
    if (shorter < 2 || shorter > MOST_SIDE || longer < 2 * shorter) {
        return UNSUITED;
    }
    bool is_wide = call->shape.m < call->shape.k;
    SingularOutputs outputs = solves(call) ? (SingularOutputs){0} : singular_outputs_of(call);
    if (solves(call) ? is_wide || call->shape.n > (uint64_t)shorter
                     : !strchr("SN", outputs.jobs[is_wide]) || outputs.jobs[!is_wide] == 'O') {
        return UNSUITED;
    }
    if (longer < LEAST_ELONGATION * shorter || shorter < LEAST_SIDE ||
        longer * shorter < LEAST_ELEMENTS ||
        (job->is_estimate && !has_been_well_conditioned(call))) {
        return NO_GAIN;
    }
    return longer * shorter >= LARGE_ELEMENTS ? 200 : 130;
}

static bool keep_block(const FasterCall *job, Matrix block, int64_t row, void *context) {
    (void)job;
    matrix_copy(submatrix(*(Matrix *)context, row, 0, block.rows, block.columns), block);
    return true;
}

/* `u` holds the first Q, and gets its product with the small vectors. */
static bool form_long_vectors(const FasterCall *job, const TallQr *qr, Matrix small, Matrix u) {
    bool is_formed = host_apply_triangle(job, FAMILY_TRSM, "LUN", qr->second_r, small);
    for (int64_t row = 0; is_formed && row < u.rows; row += qr->blocks[0].rows) {
        Matrix rows = submatrix(u, row, 0, least(qr->blocks[0].rows, u.rows - row), u.columns);
        Matrix block = matrix_at(qr->blocks[0].data, rows.rows, u.columns, u.precision);
        Matrix product = matrix_at(qr->blocks[1].data, rows.rows, u.columns, u.precision);
        matrix_copy(block, rows);
        is_formed = host_gemm(job, 'N', block, small, 0, is_by_columns(u) ? rows : product);
        if (!is_by_columns(u)) {
            matrix_copy(rows, product);
        }
    }
    return is_formed;
}

/* A wide matrix is the transpose of a tall one, and so are its factors, in the other order. */
static bool serve_svd(const FasterCall *job, TallQr *qr) {
    const Call *call = job->call;
    SingularOutputs outputs = singular_outputs_of(call);
    bool is_wide = call->shape.m < call->shape.k;
    Matrix sides[] = {matrix_of(&call->operands[ROLE_LHS]), matrix_of(&outputs.vectors[is_wide]),
                      matrix_of(&outputs.vectors[!is_wide])};
    for (size_t i = 0; is_wide && i < 3; i++) {
        sides[i] = transpose(sides[i]);
    }
    Matrix a = sides[0];
    Matrix u = sides[1];
    Matrix vt = sides[2];
    Matrix small = matrix_new(a.columns, 2 * a.columns, a.precision);
    if (!small.data) {
        return false;
    }
    Matrix small_u = submatrix(small, 0, 0, a.columns, a.columns);
    Matrix small_vt = submatrix(small, 0, a.columns, a.columns, a.columns);
    bool is_served = tall_qr_factor(job, a, qr, u.data ? keep_block : NULL, &u) &&
                     host_gesdd(job, u.data || vt.data ? 'S' : 'N', qr->r,
                                (void *)call->operands[ROLE_OUT].data, small_u, small_vt) &&
                     (!u.data || form_long_vectors(job, qr, small_u, u));
    if (is_served && vt.data) {
        matrix_copy(vt, small_vt);
    }
    free(small.data);
    return is_served;
}

typedef struct {
    Matrix b, projected;
} Projection;

static bool project_block(const FasterCall *job, Matrix block, int64_t row, void *context) {
    const Projection *projection = context;
    return host_gemm(job, 'C', block,
                     submatrix(projection->b, row, 0, block.rows, projection->b.columns), 1,
                     projection->projected);
}

/* Below the solution, the squares of a column must add up to those of its residual. */
static void write_solution(const FasterCall *job, Matrix a, Matrix x, Matrix b) {
    Precision precision = a.precision;
    call_routine(job, FAMILY_GEMM,
                 (const Value[]){{.letter = 'N'},
                                 {.letter = 'N'},
                                 {.integer = b.rows},
                                 {.integer = b.columns},
                                 {.integer = x.rows},
                                 {.scalar = scalar_of(-1, precision)},
                                 MATRIX_VALUES(a),
                                 MATRIX_VALUES(x),
                                 {.scalar = scalar_of(1, precision)},
                                 MATRIX_VALUES(b)});
    for (int64_t column = 0; column < b.columns; column++) {
        Matrix residual = submatrix(b, 0, column, b.rows, 1);
        double norm = matrix_norm(residual);
        matrix_clear(residual);
        set_element(b, x.rows, column, norm);
    }
    matrix_copy(submatrix(b, 0, 0, x.rows, b.columns), x);
}

/* gelsd scales right-hand sides that are near the ends of the range. */
static bool is_moderate(Matrix b) {
    double limit = scalar_size(b.precision) == sizeof(float) ? 1e12 : 1e120;
    double norm = matrix_norm(b);
    return norm > 1 / limit && norm < limit;
}

static bool serve_least_squares(const FasterCall *job, TallQr *qr) {
    const Operand *operands = job->call->operands;
    Matrix a = matrix_of(&operands[ROLE_LHS]);
    Matrix b = matrix_of(&operands[ROLE_RHS]);
    Matrix x = is_moderate(b) ? matrix_new(a.columns, b.columns, a.precision) : (Matrix){0};
    if (!x.data) {
        return false;
    }
    matrix_clear(x);
    bool is_served =
        tall_qr_factor(job, a, qr, project_block, &(Projection){b, x}) &&
        host_apply_triangle(job, FAMILY_TRSM, "LUC", qr->second_r, x) &&
        host_gelsd(job, qr->r, x, (void *)operands[ROLE_OUT + 1].data,
                   (Scalar){{job->call->settings[0]}}, (void *)operands[ROLE_OUT + 2].data);
    if (is_served) {
        write_solution(job, a, x, b);
    }
    free(x.data);
    return is_served;
}

static bool serve_tall(FasterCall *job) {
    TallQr qr = {0};
    bool is_served = solves(job->call) ? serve_least_squares(job, &qr) : serve_svd(job, &qr);
    tall_qr_free(&qr);
    return is_served;
}

static const char *verify_tall(const Verification *verification, const Attempt *attempt) {
    return (solves(attempt->request->call) ? verify_least_squares : verify_svd)(verification,
                                                                                attempt);
}

const FasterWay way_tall = {SERVICE_TALL, plan_tall, serve_tall, least_svd_work, verify_tall};
