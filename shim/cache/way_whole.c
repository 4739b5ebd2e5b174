/* Serving a call that has been made before. */
#include "core/content/probe.h"
#include "shim/cache/keys.h"
#include "shim/cache/lookup.h"
#include "shim/cache/way.h"

static void plan_whole(const Request *request, uint64_t expected_ns, WayPlan *plan) {
    const Call *call = request->call;
    Payoff payoff = {.saved_ns = expected_ns};
    for (size_t i = 0; i < call->operand_count; i++) {
        const Operand *operand = &call->operands[i];
        bool is_lhs_again = i == ROLE_RHS && operand->data == call->operands[ROLE_LHS].data;
        payoff.input_bytes +=
            operand->access & ACCESS_READ && !is_lhs_again ? operand_bytes(operand) : 0;
        payoff.output_bytes += operand->access != ACCESS_READ ? operand_bytes(operand) : 0;
    }
    if (is_worth_serving(payoff)) {
        plan->payoff = payoff;
        lookup_plan(plan, probe_call(call));
    }
}

/* False where the result does not fit the call. */
static bool restore(const Request *request, const Result *result) {
    Outputs outputs;
    outputs_list_settled(request, &outputs);
    if (request->call->settled_count > 0) {
        /* The size that the call found is among these, and says how long the others are. */
        if (result->facts.bytes < outputs.bytes) {
            return false;
        }
        outputs_restore(&outputs, result->block);
        describe_outcome(request->spelling, request->dialect, request->arguments, 0, request->call);
        outputs_list(request, &outputs);
    }
    if (outputs.bytes != result->facts.bytes) {
        return false;
    }
    outputs_restore(&outputs, result->block);
    return true;
}

static WayOutcome serve_whole(Attempt *attempt, WayPlan *plan) {
    Result *result = lookup_find(attempt, plan, key_of_call(attempt));
    bool is_served = result && restore(attempt->request, result);
    if (is_served) {
        attempt->effects = result->facts.effects;
    }
    result_release(result);
    return is_served ? OUTCOME_SERVED : OUTCOME_DECLINED;
}

/* Where others fail, they leave parts of their outputs as they found them. */
static bool fails_in_place(Method method) {
    return method == METHOD_LU || method == METHOD_CHOLESKY || method == METHOD_SYMMETRIC ||
           method == METHOD_HERMITIAN;
}

static void keep_whole(const Attempt *attempt, WayPlan *plan) {
    /* What another way serves is kept only once it has repeated. */
    if (attempt->is_served && plan->reason != REASON_FAMILIAR) {
        return;
    }
    /* A hidden input can come to light in what the call has found. */
    const Call *call = attempt->request->call;
    if (call->has_hidden_input || (attempt_has_failed(attempt) && !fails_in_place(call->method))) {
        plan->is_false_alarm = true;
        return;
    }
    Outputs outputs;
    outputs_list(attempt->request, &outputs);
    Result *result = lookup_reserve(attempt, plan, outputs.bytes, attempt->plain_ns);
    if (result) {
        outputs_save(&outputs, result->block);
        result->facts.effects = effects_to_replay(attempt->effects);
        lookup_keep(attempt, plan, result);
        result_release(result);
    }
}

const Way way_whole = {.service = SERVICE_WHOLE,
                       .plan = plan_whole,
                       .serve = serve_whole,
                       .keep = keep_whole,
                       .verify = verify_bits};
