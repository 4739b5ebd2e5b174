#include "shim/cache/factors.h"

#include "core/content/probe.h"
#include "shim/blas/invoke.h"
#include "shim/cache/keys.h"
#include "shim/cache/scratch.h"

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

void factors_plan(const Request *request, uint64_t expected_ns, Look *look) {
    const Call *call = request->call;
    const Operand *matrix = &call->operands[ROLE_LHS];
    Family family = call->routine.family;
    look->reason = REASON_NONE;
    if ((family != FAMILY_GESV && family != FAMILY_POSV) || call->shape.m < LEAST_ORDER) {
        return;
    }
    Stakes stakes = {(uint64_t)((__uint128_t)expected_ns * call->factoring_flops / call->flops),
                     operand_bytes(matrix), operand_bytes(matrix)};
    if (stakes_may_pay(stakes) && !operands_overlap(matrix, &call->operands[ROLE_RHS])) {
        look_plan(look, &request->ledger->factors, stakes, probe_factor(matrix));
    }
}

char *factors_copy_rhs(const Request *request) {
    Outputs rhs = list_rhs(request->call);
    return scratch_copy(&rhs);
}

static bool solve(const Request *request, const Setup *setup, const Result *factors,
                  Effects *effects) {
    const char *pivots = factors->block + room_for(&request->call->operands[ROLE_COUNT]);
    effects_start();
    bool solved =
        invoke_solver(request->spelling, setup->solver, request->call, factors->block, pivots);
    *effects = effects_finish();
    return solved;
}

bool factors_serve(const Request *request, const Setup *setup, const Look *look, Effects *effects) {
    const Facts *facts = &look->found->facts;
    Outputs factors = list_factors(request->call);
    char *rhs = factors.bytes == facts->bytes ? factors_copy_rhs(request) : NULL;
    if (!rhs) {
        return false;
    }
    bool served =
        solve(request, setup, look->found, effects) && !(facts->unsure_flags & ~effects->flags);
    if (served) {
        outputs_restore(&factors, look->found->block);
        effects->flags |= facts->effects.flags;
        if (request->call->info) {
            memset((void *)request->call->info, 0,
                   request->dialect.width == WIDTH_64 ? sizeof(int64_t) : sizeof(int32_t));
        }
    } else {
        Outputs place = list_rhs(request->call);
        outputs_restore(&place, rhs);
    }
    scratch_free(rhs);
    return served;
}

/* Solves again in the host's own array, as a hit will, and leaves the real solution there. A solve
 * that rounded nothing, as of zeros, would agree by any method. */
static bool solves_alike(const Request *request, const Setup *setup, const char *rhs,
                         Result *factors, Effects whole) {
    Outputs place = list_rhs(request->call);
    char *solution = scratch_copy(&place);
    if (!solution) {
        return false;
    }
    outputs_restore(&place, rhs);
    Effects again;
    bool is_alike = solve(request, setup, factors, &again) && again.flags & FLAGS_INEXACT &&
                    !(again.flags & ~whole.flags) && outputs_equal(&place, solution);
    outputs_restore(&place, solution);
    scratch_free(solution);
    factors->facts.effects.flags = whole.flags & ~again.flags;
    factors->facts.unsure_flags = again.flags;
    return is_alike;
}

void factors_keep(const Request *request, const Setup *setup, Look *look, const char *rhs,
                  Effects effects, uint64_t ns) {
    Outputs outputs = list_factors(request->call);
    Result *factors = look_copy_result(look, &outputs, ns, setup);
    if (factors && effects_to_replay(effects).error_number == 0 &&
        solves_alike(request, setup, rhs, factors, effects)) {
        look_keep(look, factors, setup);
    } else {
        look->is_misled = true;
        result_release(factors);
    }
}
