/* Serving gesv and posv from kept factors, by the library's own getrs and potrs. Factors are kept
 * only where that has just given the same bits as the whole call. */
#include "core/base/mix.h"
#include "core/content/probe.h"
#include "shim/cache/keys.h"
#include "shim/cache/lookup.h"
#include "shim/cache/way.h"

#include <stdlib.h>

/* With fewer unknowns, two ways to solve could agree by chance. */
enum { LEAST_ORDER = 16 };

static Outputs list_rhs(const Call *call) {
    Outputs rhs = {0};
    outputs_add(&rhs, &call->operands[ROLE_OUT]);
    return rhs;
}

/* The factors, then any pivots. */
static Outputs list_factors(const Call *call) {
    Outputs factors = {0};
    for (size_t i = ROLE_COUNT; i < call->operand_count; i++) {
        outputs_add(&factors, &call->operands[i]);
    }
    return factors;
}

static void plan_factors(const Request *request, uint64_t expected_ns, WayPlan *plan) {
    const Call *call = request->call;
    const Operand *matrix = &call->operands[ROLE_LHS];
    if (!traits_of(call->routine)->has_solver || call->shape.m < LEAST_ORDER ||
        float_traps_are_on()) {
        return;
    }
    plan->payoff =
        (Payoff){(uint64_t)((__uint128_t)expected_ns * call->factoring_flops / call->flops),
                 operand_bytes(matrix), operand_bytes(matrix)};
    if (is_worth_serving(plan->payoff) && !operands_overlap(matrix, &call->operands[ROLE_RHS])) {
        lookup_plan(plan, probe_factor(matrix));
    }
}

static Callable solver_of(const Attempt *attempt) {
    return sibling_routine(&attempt->library->siblings,
                           traits_of(attempt->request->call->routine)->solver);
}

/* Overwrites the right-hand sides. */
static bool solve(const Attempt *attempt, const Result *kept, Effects *effects) {
    const Call *call = attempt->request->call;
    const Operand *rhs = &call->operands[ROLE_RHS];
    bool by_rows = call->flags.layout == 'R';
    Value order = {.size = call->shape.m};
    Value count = {.size = call->shape.n};
    Value factors = {.array = kept->block};
    Value pivots = {.array = kept->block + room_for(&call->operands[ROLE_COUNT])};
    Value b = {.array = rhs->data};
    /* The operand of a single adjacent column is one line, whatever the layout. */
    Value stride = {.integer = by_rows && !rhs->by_rows ? 1 : rhs->stride};
    const Value getrs[] = {{.letter = 'N'}, order, count, factors, order, pivots, b, stride};
    const Value potrs[] = {
        {.letter = call->flags.letters[0]}, order, count, factors, order, b, stride};
    Callable solver = solver_of(attempt);
    effects_start();
    int32_t info = invoke(solver, by_rows, call->method == METHOD_LU ? getrs : potrs);
    *effects = effects_finish();
    return info == 0;
}

/* False, with the inputs as they were, where the flags that the whole call would raise cannot be
 * told. */
static bool answer_with(Attempt *attempt, const Result *kept) {
    const Call *call = attempt->request->call;
    Outputs factors = list_factors(call);
    Outputs place = list_rhs(call);
    char *rhs = factors.bytes == kept->facts.bytes ? outputs_copy(&place) : NULL;
    if (!rhs) {
        return false;
    }
    Effects *effects = &attempt->effects;
    bool is_solved = solve(attempt, kept, effects) && !(kept->facts.unsure_flags & ~effects->flags);
    if (is_solved) {
        outputs_restore(&factors, kept->block);
        effects->flags |= kept->facts.effects.flags;
        if (call->info) {
            memset((void *)call->info, 0, integer_size(attempt->request->dialect));
        }
    } else {
        outputs_restore(&place, rhs);
    }
    free(rhs);
    return is_solved;
}

/* Every bit of every element is in use, so that another order of summing shows. */
static void fill_at_random(const Operand *rhs) {
    size_t size = scalar_size(rhs->precision);
    uint64_t drawn = 0;
    for (uint64_t line = 0; line < rhs->lines; line++) {
        char *scalars = (char *)operand_line(rhs, line);
        for (size_t at = 0; at < rhs->length * element_size(rhs->precision); at += size) {
            /* Between 1 and 2, with either sign. */
            uint64_t bits = scramble(++drawn);
            bits = size == sizeof(float) ? (bits & 0x807fffff) | 0x3f800000
                                         : (bits & 0x800fffffffffffff) | 0x3ff0000000000000;
            memcpy(scalars + at, &bits, size);
        }
    }
}

/* Has the library factor the host's matrix for right-hand sides of our own, and solves for those
 * again as a hit will. The host's own, such as zeros, might agree by any method. */
static bool solves_alike(Attempt *attempt, Result *kept) {
    const Call *call = attempt->request->call;
    Outputs place = list_rhs(call);
    Outputs factors = list_factors(call);
    fill_at_random(&call->operands[ROLE_OUT]);
    bool is_factored = attempt_forward(attempt) && !attempt_has_failed(attempt);
    Effects whole = effects_to_replay(attempt->effects);
    char *solution = is_factored && whole.error_number == 0 ? outputs_copy(&place) : NULL;
    if (!solution) {
        return false;
    }
    outputs_save(&factors, kept->block);
    fill_at_random(&call->operands[ROLE_OUT]);
    Effects again;
    bool is_alike = solve(attempt, kept, &again) && again.flags & FLAGS_INEXACT &&
                    !(again.flags & ~whole.flags) && outputs_equal(&place, solution);
    free(solution);
    kept->facts.ns = attempt->plain_ns;
    kept->facts.effects.flags = whole.flags & ~again.flags;
    kept->facts.unsure_flags = again.flags;
    return is_alike;
}

/* Takes as long as the call, and leaves its arrays as they were. The caller releases the result.
 * NULL where it would be kept nowhere, or fails the check. */
static Result *make_factors(Attempt *attempt, WayPlan *plan) {
    const Request *request = attempt->request;
    const Call *call = request->call;
    /* Finding that the two differ costs a call, so the account remembers where they last did. */
    uint64_t circumstances =
        nonzero(mix(mix(attempt->conditions.low, call->shape.m), call->shape.n));
    Result *kept = plan->account->memo == circumstances
                       ? NULL
                       : lookup_reserve(attempt, plan, list_factors(call).bytes,
                                        ledger_expected_ns(request->ledger, call));
    Outputs outputs;
    outputs_list(request, &outputs);
    char *as_given = kept ? outputs_copy(&outputs) : NULL;
    bool is_alike = as_given && solves_alike(attempt, kept);
    if (as_given) {
        outputs_restore(&outputs, as_given);
        free(as_given);
        plan->account->memo = is_alike ? 0 : circumstances;
    }
    if (!is_alike) {
        plan->is_false_alarm = true;
        result_release(kept);
        return NULL;
    }
    lookup_keep(attempt, plan, kept);
    return kept;
}

static WayOutcome serve_factors(Attempt *attempt, WayPlan *plan) {
    if (!solver_of(attempt).function) {
        plan->is_false_alarm = true;
        return OUTCOME_DECLINED;
    }
    Result *kept = lookup_find(attempt, plan, key_of_factors(attempt));
    WayOutcome outcome = kept ? OUTCOME_SERVED : OUTCOME_COMPUTED;
    /* An exact repeat needs no factors kept for it. */
    if (!kept && plan->reason >= REASON_LIKELY && !attempt->is_repeat) {
        kept = make_factors(attempt, plan);
    }
    bool is_answered = kept && answer_with(attempt, kept);
    result_release(kept);
    return is_answered ? outcome : OUTCOME_DECLINED;
}

const Way way_factors = {.service = SERVICE_FACTORS,
                         .plan = plan_factors,
                         .serve = serve_factors,
                         .verify = verify_bits};
