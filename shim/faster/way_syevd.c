/* syev, and geev of a symmetric matrix, by syevd, which divides and conquers. */
#include "shim/faster/host_routines.h"
#include "shim/faster/outputs_of.h"
#include "shim/faster/standards.h"

#include <stdlib.h>

/* syevd leaves matrices of up to 25 to syev's own algorithm. */
enum { LEAST_ORDER = 48, LARGE_ORDER = 200, LEAST_GENERAL_ORDER = 16 };

static bool is_general(const Call *call) {
    return traits_of(call->routine)->spectrum == SPECTRUM_GENERAL;
}

static Speedup plan_syevd(const FasterCall *job) {
    const Call *call = job->call;
    Matrix a = matrix_of(&call->operands[ROLE_LHS]);
    if (a.rows < 2 || a.rows > MOST_ORDER) {
        return UNSUITED;
    }
    if (!is_general(call)) {
        Speedup speedup = a.rows >= LARGE_ORDER ? 250 : 130;
        return call->flags.letters[0] == 'V' && a.rows >= LEAST_ORDER &&
                       has_ordinary_columns(a, call->flags.letters[1])
                   ? speedup
                   : NO_GAIN;
    }
    Matrix mirror = transpose(a);
    mirror.is_conjugated = true;
    bool gains = a.rows >= LEAST_GENERAL_ORDER;
    if (!(gains || job->is_forced) || !matrices_are_equal(a, mirror)) {
        return UNSUITED;
    }
    return gains && has_ordinary_columns(a, 'A') ? 250 : NO_GAIN;
}

static int64_t least_work(const Call *call) {
    int64_t n = (int64_t)call->shape.m;
    if (is_complex(call->routine.precision)) {
        return 2 * n - !is_general(call);
    }
    return is_general(call) ? (3 + (strchr(call->flags.letters, 'V') != NULL)) * n : 3 * n - 1;
}

/* The other triangle may hold anything, and is not read. */
static Matrix copy_of_triangle(Matrix a, char uplo) {
    Matrix copy = matrix_new(a.rows, a.columns, a.precision);
    if (copy.data) {
        matrix_clear(copy);
    }
    for (int64_t i = 0; copy.data && i < a.columns; i++) {
        int64_t first = uplo == 'U' ? 0 : i;
        int64_t count = uplo == 'U' ? i + 1 : a.rows - i;
        matrix_copy(submatrix(copy, first, i, count, 1), submatrix(a, first, i, count, 1));
    }
    return copy;
}

/* geev makes the largest element of each vector real. */
static void turn_vectors(Matrix vectors) {
    for (int64_t column = 0; column < vectors.columns; column++) {
        int64_t largest = 0;
        double size = 0;
        for (int64_t row = 0; row < vectors.rows; row++) {
            Number value = element_of(vectors, row, column);
            double own = __builtin_sqrt(__real__(value * ~value));
            largest = own > size ? row : largest;
            size = own > size ? own : size;
        }
        Number turn = ~element_of(vectors, largest, column) / size;
        for (int64_t row = 0; row < vectors.rows; row++) {
            set_element(vectors, row, column,
                        row == largest ? size : turn * element_of(vectors, row, column));
        }
    }
}

static void write_outputs(const Call *call, const EigenOutputs *outputs, Matrix values,
                          Matrix vectors) {
    Matrix own = matrix_of(&call->operands[ROLE_OUT]);
    for (int64_t i = 0; i < own.rows; i++) {
        set_element(own, i, 0, element_of(values, i, 0));
    }
    if (outputs->imaginary_parts.lines > 0) {
        matrix_clear(matrix_of(&outputs->imaginary_parts));
    }
    for (size_t side = 0; side < 2; side++) {
        if (outputs->vectors[side].lines > 0) {
            matrix_copy(matrix_of(&outputs->vectors[side]), vectors);
        }
    }
}

/* It works on a copy, so that the routine can take over where this does not converge. */
static bool serve_syevd(FasterCall *job) {
    const Call *call = job->call;
    EigenOutputs outputs = eigen_outputs_of(call);
    char jobz = outputs.vectors[0].lines + outputs.vectors[1].lines > 0 ? 'V' : 'N';
    char uplo = (char)(is_general(call) ? 'L' : call->flags.letters[1]);
    Matrix copy = copy_of_triangle(matrix_of(&call->operands[ROLE_LHS]), uplo);
    Matrix values = matrix_new(copy.rows, 1, real_precision(copy.precision));
    bool is_served = copy.data && values.data && matrix_is_finite(job, copy) &&
                     host_syevd(job, jobz, uplo, copy, values.data);
    if (is_served && jobz == 'V' && is_general(call) && is_complex(copy.precision)) {
        turn_vectors(copy);
    }
    if (is_served) {
        write_outputs(call, &outputs, values, copy);
    }
    free(values.data);
    free(copy.data);
    return is_served;
}

const FasterWay way_syevd = {SERVICE_SYEVD, plan_syevd, serve_syevd, least_work, verify_eigenpairs};
