#include "shim/cache/verify.h"

#include "shim/cache/scratch.h"
#include "shim/cache/totals.h"
#include "shim/host/float_state.h"
#include "shim/host/message.h"

#include <float.h>
#include <math.h>

enum { MOST_REPORTED = 5 };

bool verify_start(Verification *verification, const Request *request) {
    *verification = (Verification){0};
    outputs_list_settled(request, &verification->outputs);
    verification->before = scratch_copy(&verification->outputs);
    return verification->before != NULL;
}

void verify_take_served(Verification *verification, const Request *request) {
    Outputs served;
    outputs_list(request, &served);
    verification->served = scratch_copy(&served);
    verification->served_bytes = served.bytes;
    outputs_restore(&verification->outputs, verification->before);
}

static double magnitude(Element element) {
    return fabs(element.real) + fabs(element.imaginary);
}

/* Of the rows of lhs, or the columns of rhs. */
static double largest_norm(const Call *call, Role role) {
    double largest = 0;
    for (uint64_t line = 0; line < (role == ROLE_LHS ? call->shape.m : call->shape.n); line++) {
        double sum = 0;
        for (uint64_t i = 0; i < call->shape.k; i++) {
            double value = magnitude(operand_element(
                &call->operands[role], role == ROLE_LHS ? line : i, role == ROLE_LHS ? i : line));
            sum += value * value;
        }
        largest = sum > largest ? sum : largest;
    }
    return sqrt(largest);
}

static double scalar_magnitude(Scalar scalar, Precision precision) {
    return fabs(load_scalar((const char *)&scalar.bits[0], precision)) +
           fabs(load_scalar((const char *)&scalar.bits[1], precision));
}

static Operand view_of_block(const Operand *operand, const char *block) {
    Operand view = *operand;
    view.data = block;
    view.stride = (int64_t)view.length;
    return view;
}

/* In any order of summing, an element is within (k + 2) units of rounding of the sum of its terms'
 * magnitudes, which the two norms bound. */
static bool is_within_rounding(const Verification *verification, const Call *call) {
    const Operand *computed = &call->operands[ROLE_OUT];
    Operand served = view_of_block(computed, verification->served);
    Operand before = view_of_block(computed, verification->before);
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

static bool same_effects(Effects served, Effects computed) {
    served = effects_to_replay(served);
    computed = effects_to_replay(computed);
    return served.flags == computed.flags && served.error_number == computed.error_number &&
           served.returned == computed.returned;
}

static void report(const Call *call, const char *what) {
    if (cache_totals()->different++ < MOST_REPORTED) {
        message("the cache would have given other ", what, " for a ", routine_name(call->routine),
                " of shape ", digits_of(call->shape.m).text, ", ", digits_of(call->shape.k).text,
                ", ", digits_of(call->shape.n).text, "; the computed result is used", NULL);
    }
}

void verify_compare(const Verification *verification, const Request *request, Effects served,
                    Effects computed, bool allows_rounding) {
    if (!verification->served) {
        return;
    }
    Outputs outputs;
    outputs_list(request, &outputs);
    FloatState host = float_state_hold();
    bool agrees = outputs.bytes == verification->served_bytes &&
                  (outputs_equal(&outputs, verification->served) ||
                   (allows_rounding && is_within_rounding(verification, request->call)));
    float_state_release(host);
    cache_totals()->verified++;
    if (!agrees) {
        report(request->call, "values");
    } else if (!allows_rounding && !same_effects(served, computed)) {
        report(request->call, "floating-point flags or errors");
    }
}

void verify_finish(Verification *verification) {
    scratch_free(verification->before);
    scratch_free(verification->served);
}
