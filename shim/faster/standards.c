/* Each identity is tried on one random combination of columns, which takes a pass over each matrix
 * and not a product. */
#include "shim/faster/standards.h"

#include "core/base/mix.h"
#include "core/call/region.h"
#include "shim/faster/host_routines.h"
#include "shim/faster/outputs_of.h"

#include <stdlib.h>

/* Units of rounding for each row, as in netlib's testers. */
enum { THRESHOLD = 30 };

/* The vectors of one check, in double precision. Its verdict stands only if memory sufficed. */
typedef struct {
    const Verification *verification;
    const Call *call;
    double unit; /* the relative error that is allowed */
    Matrix vectors;
    int64_t used;
    const char *fault;
} Check;

enum { MOST_VECTORS = 16 };

static bool check_start(Check *check, const Verification *verification, const Attempt *attempt) {
    const Call *call = attempt->request->call;
    int64_t longest =
        most((int64_t)call->shape.m, most((int64_t)call->shape.k, (int64_t)call->shape.n));
    bool is_single = scalar_size(call->routine.precision) == sizeof(float);
    /* Errors in a long sum grow with the root of its length. */
    double length = (double)least((int64_t)call->shape.m, (int64_t)call->shape.k) +
                    __builtin_sqrt((double)longest);
    *check = (Check){verification,
                     call,
                     THRESHOLD * length * (is_single ? __FLT_EPSILON__ : __DBL_EPSILON__),
                     matrix_new(longest, MOST_VECTORS, PRECISION_Z),
                     0,
                     attempt_has_failed(attempt) ? "info" : NULL};
    return check->vectors.data != NULL;
}

static const char *check_finish(const Check *check) {
    free(check->vectors.data);
    return check->fault;
}

static Matrix new_vector(Check *check, int64_t length) {
    return submatrix(check->vectors, 0, check->used++, length, 1);
}

static Matrix random_vector(Check *check, int64_t length) {
    Matrix z = new_vector(check, length);
    for (int64_t i = 0; i < length; i++) {
        set_element(z, i, 0, (double)(int64_t)scramble((uint64_t)i + 1) / 0x1p63);
    }
    return z;
}

static Matrix adjoint(Matrix a) {
    a.is_conjugated = !a.is_conjugated;
    return transpose(a);
}

static Matrix times(Check *check, Matrix a, Matrix x) {
    Matrix y = new_vector(check, a.rows);
    Number *sums = memset(y.data, 0, matrix_bytes(y));
    for (int64_t column = 0; column < a.columns; column++) {
        Number factor = element_of(x, column, 0);
        for (int64_t row = 0; row < a.rows; row++) {
            sums[row] += element_of(a, row, column) * factor;
        }
    }
    return y;
}

/* The values are those of a diagonal matrix, with zeros beyond them. */
static Matrix scaled(Check *check, Matrix values, double scale, Matrix x, int64_t length) {
    Matrix y = new_vector(check, length);
    for (int64_t i = 0; i < length; i++) {
        set_element(y, i, 0,
                    i < values.rows ? element_of(values, i, 0) * scale * element_of(x, i, 0) : 0);
    }
    return y;
}

static void expect_near(Check *check, Matrix a, Matrix b, double scale, const char *what) {
    for (int64_t column = 0; column < a.columns; column++) {
        for (int64_t row = 0; row < a.rows; row++) {
            Number first = element_of(a, row, column);
            Number second = element_of(b, row, column);
            bool overflows = !(magnitude_of(first) + magnitude_of(second) + scale <= __DBL_MAX__);
            bool is_near = magnitude_of(first - second) <= check->unit * scale + __DBL_MIN__;
            check->fault =
                check->fault || is_near || (overflows && !__builtin_isnan(magnitude_of(first)))
                    ? check->fault
                    : what;
        }
    }
}

static void expect_orthonormal(Check *check, Matrix vectors, Matrix z) {
    expect_near(check, times(check, adjoint(vectors), times(check, vectors, z)), z, 1, "vectors");
}

static Matrix given(const Check *check, const Operand *operand) {
    Operand view =
        outputs_view(&check->verification->outputs, check->verification->before, operand);
    return matrix_of(&view);
}

static Matrix served(const Check *check, const Operand *operand) {
    Operand view =
        outputs_view(&check->verification->outputs, check->verification->served, operand);
    return matrix_of(&view);
}

static void expect_same_integers(Check *check, const Operand *operand, const char *what) {
    bool is_same = memcmp(served(check, operand).data, operand->data, operand_bytes(operand)) == 0;
    check->fault = check->fault || is_same ? check->fault : what;
}

const char *verify_lu(const Verification *verification, const Attempt *attempt) {
    Check check;
    if (!check_start(&check, verification, attempt)) {
        return NULL;
    }
    const Operand *operands = check.call->operands;
    Matrix a = given(&check, &operands[ROLE_LHS]);
    expect_same_integers(&check, &operands[check.call->operand_count - 1], "pivots");
    expect_near(&check, served(&check, &operands[ROLE_LHS]), matrix_of(&operands[ROLE_LHS]),
                1 + matrix_norm(a) / (double)a.rows, "factors");
    if (check.call->shape.n > 0) {
        Matrix x = served(&check, &operands[ROLE_OUT]);
        Matrix z = random_vector(&check, x.columns);
        expect_near(&check, times(&check, a, times(&check, x, z)),
                    times(&check, given(&check, &operands[ROLE_OUT]), z),
                    matrix_norm(a) * matrix_norm(x), "solutions");
    }
    return check_finish(&check);
}

/* Where the order is free, each of the routine's values must have one near it, and the sums agree.
 */
static void expect_same_spectrum(Check *check, Matrix values, Matrix computed, double norm) {
    Matrix nearest = new_vector(check, values.rows);
    Matrix sums = new_vector(check, 2);
    matrix_clear(sums);
    for (int64_t i = 0; i < values.rows; i++) {
        Number wanted = element_of(computed, i, 0);
        Number best = element_of(values, 0, 0);
        for (int64_t j = 1; j < values.rows; j++) {
            Number own = element_of(values, j, 0);
            best = magnitude_of(own - wanted) < magnitude_of(best - wanted) ? own : best;
        }
        set_element(nearest, i, 0, best);
        ((Number *)sums.data)[0] += wanted / (double)values.rows;
        ((Number *)sums.data)[1] += element_of(values, i, 0) / (double)values.rows;
    }
    expect_near(check, nearest, computed, norm, "eigenvalues");
    expect_near(check, submatrix(sums, 0, 0, 1, 1), submatrix(sums, 1, 0, 1, 1), norm,
                "eigenvalues");
}

static Matrix hermitian_times(Check *check, const Operand *a, Matrix x) {
    Matrix y = new_vector(check, x.rows);
    for (uint64_t row = 0; row < a->lines; row++) {
        Number sum = 0;
        for (uint64_t column = 0; column < a->lines; column++) {
            Element own = operand_element(a, row, column);
            sum += __builtin_complex(own.real, own.imaginary) * element_of(x, (int64_t)column, 0);
        }
        set_element(y, (int64_t)row, 0, sum);
    }
    return y;
}

const char *verify_eigenpairs(const Verification *verification, const Attempt *attempt) {
    Check check;
    if (!check_start(&check, verification, attempt)) {
        return NULL;
    }
    const Operand *operands = check.call->operands;
    EigenOutputs outputs = eigen_outputs_of(check.call);
    Operand a = outputs_view(&verification->outputs, verification->before, &operands[ROLE_LHS]);
    Matrix values = served(&check, &operands[ROLE_OUT]);
    double norm = matrix_norm(matrix_of(&operands[ROLE_OUT]));
    Matrix z = random_vector(&check, values.rows);
    expect_same_spectrum(&check, values, matrix_of(&operands[ROLE_OUT]), norm);
    for (size_t side = 0; side < 2; side++) {
        if (outputs.vectors[side].lines > 0) {
            Matrix v = served(&check, &outputs.vectors[side]);
            expect_orthonormal(&check, v, z);
            expect_near(&check, hermitian_times(&check, &a, times(&check, v, z)),
                        times(&check, v, scaled(&check, values, 1, z, z.rows)), norm, "vectors");
        }
    }
    return check_finish(&check);
}

/* With one side's vectors alone, their images must have the lengths of the singular values. */
static void expect_singular_vectors(Check *check, Matrix a, Matrix values, Matrix u, Matrix v) {
    double norm = matrix_norm(values);
    Matrix z = random_vector(check, u.columns);
    expect_orthonormal(check, u, z);
    Matrix image = times(check, adjoint(a), times(check, u, z));
    Matrix stretched = scaled(check, values, 1, z, v.data ? v.columns : z.rows);
    Matrix lengths = new_vector(check, 2);
    set_element(lengths, 0, 0, matrix_norm(image));
    set_element(lengths, 1, 0, matrix_norm(stretched));
    expect_near(check, v.data ? image : submatrix(lengths, 0, 0, 1, 1),
                v.data ? times(check, v, stretched) : submatrix(lengths, 1, 0, 1, 1), norm,
                "vectors");
}

const char *verify_svd(const Verification *verification, const Attempt *attempt) {
    Check check;
    if (!check_start(&check, verification, attempt)) {
        return NULL;
    }
    const Operand *operands = check.call->operands;
    SingularOutputs outputs = singular_outputs_of(check.call);
    Matrix a = given(&check, &operands[ROLE_LHS]);
    Matrix values = served(&check, &operands[ROLE_OUT]);
    expect_near(&check, values, matrix_of(&operands[ROLE_OUT]), matrix_norm(values),
                "singular values");
    Matrix u = outputs.vectors[0].lines > 0 ? served(&check, &outputs.vectors[0]) : (Matrix){0};
    Matrix v =
        outputs.vectors[1].lines > 0 ? adjoint(served(&check, &outputs.vectors[1])) : (Matrix){0};
    if (u.data) {
        expect_singular_vectors(&check, a, values, u, v);
    }
    if (v.data) {
        check.used = 0;
        expect_singular_vectors(&check, adjoint(a), values, v, u);
    }
    return check_finish(&check);
}

/* Two solutions can differ by the residual times the square of the condition, and their images
 * under the matrix by that times the condition. */
const char *verify_least_squares(const Verification *verification, const Attempt *attempt) {
    Check check;
    if (!check_start(&check, verification, attempt)) {
        return NULL;
    }
    const Operand *operands = check.call->operands;
    Matrix a = given(&check, &operands[ROLE_LHS]);
    Matrix values = served(&check, &operands[ROLE_OUT + 1]);
    expect_near(&check, values, matrix_of(&operands[ROLE_OUT + 1]), matrix_norm(values),
                "singular values");
    expect_same_integers(&check, &operands[ROLE_OUT + 2], "ranks");
    Matrix answers[] = {served(&check, &operands[ROLE_OUT]), matrix_of(&operands[ROLE_OUT])};
    Matrix z = random_vector(&check, answers[0].columns);
    Matrix images[2];
    Matrix residuals[2];
    for (size_t i = 0; i < 2; i++) {
        Matrix x = submatrix(answers[i], 0, 0, a.columns, z.rows);
        images[i] = times(&check, a, times(&check, x, z));
        residuals[i] = new_vector(&check, z.rows);
        for (int64_t column = 0; column < z.rows; column++) {
            set_element(
                residuals[i], column, 0,
                matrix_norm(submatrix(answers[i], a.columns, column, a.rows - a.columns, 1)));
        }
    }
    double scale = matrix_norm(given(&check, &operands[ROLE_OUT])) *
                   magnitude_of(element_of(values, 0, 0)) /
                   magnitude_of(element_of(values, values.rows - 1, 0));
    expect_near(&check, images[0], images[1], scale, "solutions");
    if (*(const int32_t *)operands[ROLE_OUT + 2].data == a.columns) {
        expect_near(&check, residuals[0], residuals[1], scale, "residuals");
    }
    return check_finish(&check);
}
