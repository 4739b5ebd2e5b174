#include "shim/record/patterns.h"

#include "core/content/pattern.h"
#include "shim/faster/faster.h"
#include "shim/host/settings.h"

enum { LEAST_ORDER = 16, LEAST_FACTOR_SIDE = 64 };

static bool takes_any_square(const Call *call) {
    const RoutineTraits *traits = traits_of(call->routine);
    return (traits->iterates || traits->factors) && traits->problem != PROBLEM_LEAST_SQUARES &&
           call->shape.m == call->shape.k && call->shape.m >= LEAST_ORDER &&
           call->operands[ROLE_LHS].lines == call->shape.m;
}

static Pattern sparser_factor(const Call *call, uint64_t *role) {
    Pattern found = {PATTERN_GENERAL, 0};
    for (Role own = 0; own < FACTOR_COUNT && found.kind == PATTERN_GENERAL; own++) {
        const Operand *factor = &call->operands[own];
        if (factor->lines >= LEAST_FACTOR_SIDE && factor->length >= LEAST_FACTOR_SIDE) {
            found = pattern_of_factor(factor);
            *role = found.kind == PATTERN_SPARSE ? own : ROLE_LHS;
        }
    }
    return found;
}

static void estimate_faster_ways(Observation *observation, bool has_returned) {
    CallDetail *detail = &observation->detail;
    FasterEstimate estimate =
        faster_estimate(&observation->call, observation->faster, has_returned);
    if (estimate.speedup || !has_returned) {
        detail->faster_percent =
            estimate.speedup ? 1 + (100 * NO_GAIN - 1) / estimate.speedup : 100;
        detail->needs_equivalent = estimate.level == LEVEL_EQUIVALENT;
    }
}

void check_outputs(Observation *observation) {
    if (observation->detail.faster_percent > 0 && traits_of(observation->call.routine)->iterates) {
        estimate_faster_ways(observation, true);
    }
}

void check_pattern(ThreadSite *site, Observation *observation) {
    const Call *call = &observation->call;
    CallDetail *detail = &observation->detail;
    bool is_large_product = is_general_product(call->routine) && call->shape.k >= LEAST_FACTOR_SIDE;
    bool may_have_pattern = is_large_product || takes_any_square(call);
    /* A pattern takes as long to confirm as to hash, which is nothing beside an iteration. */
    bool is_due = site->budget.calls >= site->next_checked_call ||
                  traits_of(call->routine)->iterates || settings.detail == DETAIL_FULL;
    if (observation->faster && (is_due || !may_have_pattern)) {
        estimate_faster_ways(observation, false);
    }
    if (!is_due || !may_have_pattern) {
        return;
    }
    site->next_checked_call = 3 * site->budget.calls - 1;
    Pattern pattern = is_large_product ? sparser_factor(call, &detail->pattern_role)
                                       : pattern_of_square(&call->operands[ROLE_LHS]);
    detail->pattern = pattern.kind;
    detail->extent = pattern.extent;
    detail->symmetry = is_large_product ? SYMMETRY_NONE : symmetry_of(&call->operands[ROLE_LHS]);
}
