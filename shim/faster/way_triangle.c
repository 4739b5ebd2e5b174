/* gesv and getrf of a triangular or diagonal matrix, whose LU factors can be written down. */
#include "shim/faster/host_routines.h"
#include "shim/faster/standards.h"

enum { LEAST_ORDER = 48, LEAST_DIVIDED_ORDER = 128, FLOPS_PER_ELEMENT = 100 };

static bool is_zero_below_or_above(const FasterCall *job, Matrix a, bool is_below) {
    int shift = is_complex(a.precision);
    for (int64_t column = 0; column < a.columns; column++) {
        int64_t count = (is_below ? a.rows - column - 1 : column) << shift;
        const char *first = element_at(a, is_below ? column + 1 : 0, column);
        if (job->library->kernels->skip_zeros(first, count) < count) {
            return false;
        }
    }
    return true;
}

/* Partial pivoting takes the first of the largest elements. */
static bool needs_no_pivoting(Matrix a) {
    for (int64_t column = 0; column < a.columns; column++) {
        double pivot = magnitude_of(element_of(a, column, column));
        for (int64_t row = column + 1; row < a.rows; row++) {
            if (!(magnitude_of(element_of(a, row, column)) <= pivot)) {
                return false;
            }
        }
    }
    return true;
}

static Speedup plan_triangle(const FasterCall *job) {
    const Call *call = job->call;
    Matrix a = matrix_of(&call->operands[ROLE_LHS]);
    if (a.rows != a.columns || a.rows < (job->is_forced ? 2 : LEAST_ORDER) ||
        (!element_is_zero(a, a.rows - 1, 0) && !element_is_zero(a, 0, a.rows - 1)) ||
        !(is_zero_below_or_above(job, a, true) ||
          (is_zero_below_or_above(job, a, false) && needs_no_pivoting(a)))) {
        return UNSUITED;
    }
    uint64_t left =
        (call->flops - call->factoring_flops) / 2 + (uint64_t)(FLOPS_PER_ELEMENT * a.rows * a.rows);
    uint64_t speedup = NO_GAIN * call->flops / left;
    return speedup > LEAST_SPEEDUP ? (Speedup)speedup : LEAST_SPEEDUP;
}

/* A pivot that is zero, or all but lost beside another, is the routine's to report. */
static bool has_sound_diagonal(Matrix a) {
    bool is_single = scalar_size(a.precision) == sizeof(float);
    double smallest = __DBL_MAX__;
    double largest = 0;
    for (int64_t i = 0; i < a.rows; i++) {
        double size = magnitude_of(element_of(a, i, i));
        smallest = size < smallest ? size : smallest;
        largest = size > largest ? size : largest;
    }
    return smallest > largest * (is_single ? __FLT_EPSILON__ : __DBL_EPSILON__) &&
           smallest > (is_single ? __FLT_MIN__ : __DBL_MIN__);
}

static void divide_element(Matrix a, int64_t row, int64_t column, Number divisor) {
    Number value = element_of(a, row, column);
    set_element(a, row, column,
                is_complex(a.precision) ? value / divisor : __real__ value / __real__ divisor);
}

static bool substitute(const FasterCall *job, Matrix a, Matrix b, bool is_upper) {
    if (!is_upper || (a.rows < LEAST_DIVIDED_ORDER && !job->is_forced) ||
        !is_zero_below_or_above(job, a, false)) {
        return host_apply_triangle(job, FAMILY_TRSM, is_upper ? "LUN" : "LLN", a, b);
    }
    for (int64_t column = 0; column < b.columns; column++) {
        for (int64_t row = 0; row < b.rows; row++) {
            divide_element(b, row, column, element_of(a, row, row));
        }
    }
    return true;
}

static bool serve_triangle(FasterCall *job) {
    const Call *call = job->call;
    Matrix a = matrix_of(&call->operands[ROLE_LHS]);
    Matrix b = matrix_of(&call->operands[ROLE_RHS]);
    bool solves = traits_of(call->routine)->solves;
    bool is_upper = is_zero_below_or_above(job, a, true);
    if (!matrix_is_finite(job, a) || !has_sound_diagonal(a) ||
        (solves && !(matrix_is_finite(job, b) && substitute(job, a, b, is_upper)))) {
        return false;
    }
    char *pivots = (char *)call->operands[call->operand_count - 1].data;
    for (int64_t column = 0; column < a.columns; column++) {
        Number pivot = element_of(a, column, column);
        for (int64_t row = column + 1; !is_upper && row < a.rows; row++) {
            divide_element(a, row, column, pivot);
        }
        memcpy(pivots + (size_t)column * integer_size(job->dialect), &(int64_t){column + 1},
               integer_size(job->dialect));
    }
    return true;
}

const FasterWay way_triangle = {SERVICE_TRIANGLE, plan_triangle, serve_triangle,
                                .verify = verify_lu};
