#include "shim/cache/verify.h"

#include "core/base/norm.h"
#include "shim/cache/process_totals.h"
#include "shim/host/float_state.h"
#include "shim/host/message.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_REPORTED = 5 };
static const char OTHER_VALUES[] = "values";

static double magnitude(Element element) {
    return fabs(element.real) + fabs(element.imaginary);
}

/* Of the rows of lhs, or the columns of rhs. */
static double largest_norm(const Call *call, Role role) {
    double largest = 0;
    for (uint64_t line = 0; line < (role == ROLE_LHS ? call->shape.m : call->shape.n); line++) {
        Norm norm = {0};
        for (uint64_t i = 0; i < call->shape.k; i++) {
            norm_add(&norm,
                     magnitude(operand_element(&call->operands[role], role == ROLE_LHS ? line : i,
                                               role == ROLE_LHS ? i : line)));
        }
        largest = norm_of(norm) > largest ? norm_of(norm) : largest;
    }
    return largest;
}

static double scalar_magnitude(Scalar scalar, Precision precision) {
    return fabs(load_scalar((const char *)&scalar.bits[0], precision)) +
           fabs(load_scalar((const char *)&scalar.bits[1], precision));
}

/* In any order of summing, an element is within (k + 2) units of rounding of the sum of its terms'
 * magnitudes, which the two norms bound. */
static bool is_within_rounding(const Verification *verification, const Call *call) {
    const Operand *computed = &call->operands[ROLE_OUT];
    Operand served = outputs_view(&verification->outputs, verification->served, computed);
    Operand before = outputs_view(&verification->outputs, verification->before, computed);
    Precision precision = call->routine.precision;
    bool is_single = scalar_size(precision) == sizeof(float);
    double unit = 2 * (double)(call->shape.k + 2) * (is_single ? FLT_EPSILON : DBL_EPSILON);
    double terms = scalar_magnitude(call->alpha, precision) * largest_norm(call, ROLE_LHS) *
                       largest_norm(call, ROLE_RHS) +
                   (is_single ? FLT_MIN : DBL_MIN);
    double beta = scalar_magnitude(call->beta, precision);
    for (uint64_t row = 0; row < call->shape.m; row++) {
        for (uint64_t column = 0; column < call->shape.n; column++) {
            Element a = operand_element(computed, row, column);
            Element b = operand_element(&served, row, column);
            double added = beta > 0 ? beta * magnitude(operand_element(&before, row, column)) : 0;
            double distance = magnitude((Element){a.real - b.real, a.imaginary - b.imaginary});
            if (!isfinite(magnitude(a)) != !isfinite(magnitude(b)) ||
                (isfinite(distance) && distance > unit * (terms + added))) {
                return false;
            }
        }
    }
    return true;
}

static bool has_same_values(const Verification *verification, const Attempt *attempt) {
    Outputs computed;
    outputs_list(attempt->request, &computed);
    return outputs_equal(&computed, verification->served);
}

const char *verify_bits(const Verification *verification, const Attempt *attempt) {
    if (!has_same_values(verification, attempt)) {
        return OTHER_VALUES;
    }
    Effects served = effects_to_replay(verification->served_effects);
    Effects computed = effects_to_replay(attempt->effects);
    bool agrees = served.flags == computed.flags && served.error_number == computed.error_number &&
                  served.returned == computed.returned;
    return agrees ? NULL : "floating-point flags or errors";
}

const char *verify_rounded_product(const Verification *verification, const Attempt *attempt) {
    bool agrees = has_same_values(verification, attempt) ||
                  is_within_rounding(verification, attempt->request->call);
    return agrees ? NULL : OTHER_VALUES;
}

void verify_count(Routine routine, Shape shape, const char *what) {
    cache_totals()->verified++;
    if (what && cache_totals()->different++ < MOST_REPORTED) {
        message("the cache would have given other ", what, " for a ", routine_name(routine),
                " of shape ", digits_of(shape.m).text, ", ", digits_of(shape.k).text, ", ",
                digits_of(shape.n).text, "; the computed result is used", NULL);
    }
}

bool verify_start(Verification *verification, const Attempt *attempt) {
    outputs_list_settled(attempt->request, &verification->outputs);
    verification->before = outputs_copy(&verification->outputs);
    return verification->before != NULL;
}

static void compute_and_compare(Verification *verification, Attempt *attempt, Standard *standard) {
    Outputs outputs;
    outputs_list(attempt->request, &outputs);
    uint64_t served_bytes = outputs.bytes;
    verification->served = attempt->is_served ? outputs_copy(&outputs) : NULL;
    verification->served_effects = attempt->effects;
    outputs_restore(&verification->outputs, verification->before);
    attempt_forward(attempt);
    if (verification->served) {
        outputs_list(attempt->request, &outputs);
        FloatState host = float_state_hold();
        verify_count(attempt->request->call->routine, attempt->request->call->shape,
                     outputs.bytes == served_bytes ? standard(verification, attempt)
                                                   : OTHER_VALUES);
        float_state_release(host);
    }
    free(verification->served);
}

void verify_finish(Verification *verification, Attempt *attempt, Standard *standard) {
    if (standard) {
        compute_and_compare(verification, attempt, standard);
    }
    free(verification->before);
}
