#include "shim/cache/whole.h"

#include "core/content/probe.h"
#include "shim/blas/reader.h"

void whole_plan(const Request *request, uint64_t expected_ns, Look *look) {
    const Call *call = request->call;
    Stakes stakes = {.saved_ns = expected_ns};
    for (size_t i = 0; i < call->operand_count; i++) {
        const Operand *operand = &call->operands[i];
        bool is_lhs_again = i == ROLE_RHS && operand->data == call->operands[ROLE_LHS].data;
        stakes.input_bytes +=
            operand->access & ACCESS_READ && !is_lhs_again ? operand_bytes(operand) : 0;
        stakes.output_bytes += operand->access != ACCESS_READ ? operand_bytes(operand) : 0;
    }
    look->reason = REASON_NONE;
    if (stakes_may_pay(stakes)) {
        look_plan(look, &request->ledger->whole, stakes, probe_call(call));
    }
}

bool whole_serve(const Request *request, const Look *look, Effects *effects) {
    const Result *result = look->found;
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
    *effects = result->facts.effects;
    return true;
}

static int64_t outcome_of(const Request *request, Effects effects) {
    const void *info = request->call->info;
    return info ? load_integer(info, (Dialect){.width = WIDTH_32}) : effects.returned;
}

/* Where others fail, they leave parts of their outputs as they found them. */
static bool fails_in_place(Method method) {
    return method == METHOD_LU || method == METHOD_CHOLESKY || method == METHOD_SYMMETRIC ||
           method == METHOD_HERMITIAN;
}

void whole_keep(const Request *request, const Setup *setup, Look *look, Effects effects,
                uint64_t ns) {
    if (outcome_of(request, effects) != 0 && !fails_in_place(request->call->method)) {
        look->is_misled = true;
        return;
    }
    Outputs outputs;
    outputs_list(request, &outputs);
    Result *result = look_copy_result(look, &outputs, ns, setup);
    if (result) {
        result->facts.effects = effects_to_replay(effects);
        look_keep(look, result, setup);
    }
}
