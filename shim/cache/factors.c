#include "shim/cache/factors.h"

#include "core/base/mix.h"
#include "core/content/probe.h"
#include "shim/blas/invoke.h"
#include "shim/cache/scratch.h"
#include "shim/host/clock.h"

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
    look->reason = REASON_NONE;
    if (!traits_of(call->routine)->has_solver || call->shape.m < LEAST_ORDER ||
        float_traps_are_on()) {
        return;
    }
    Stakes stakes = {(uint64_t)((__uint128_t)expected_ns * call->factoring_flops / call->flops),
                     operand_bytes(matrix), operand_bytes(matrix)};
    if (stakes_may_pay(stakes) && !operands_overlap(matrix, &call->operands[ROLE_RHS])) {
        look_plan(look, &request->ledger->factors, stakes, probe_factor(matrix));
    }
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

bool factors_serve(const Request *request, const Setup *setup, const Result *kept,
                   Effects *effects) {
    const Facts *facts = &kept->facts;
    Outputs factors = list_factors(request->call);
    Outputs place = list_rhs(request->call);
    char *rhs = factors.bytes == facts->bytes ? scratch_copy(&place) : NULL;
    if (!rhs) {
        return false;
    }
    bool served = solve(request, setup, kept, effects) && !(facts->unsure_flags & ~effects->flags);
    if (served) {
        outputs_restore(&factors, kept->block);
        effects->flags |= facts->effects.flags;
        if (request->call->info) {
            memset((void *)request->call->info, 0,
                   request->dialect.width == WIDTH_64 ? sizeof(int64_t) : sizeof(int32_t));
        }
    } else {
        outputs_restore(&place, rhs);
    }
    scratch_free(rhs);
    return served;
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
static bool solves_alike(const Request *request, const Setup *setup, Result *kept) {
    const Call *call = request->call;
    Outputs place = list_rhs(call);
    Outputs factors = list_factors(call);
    fill_at_random(&call->operands[ROLE_OUT]);
    uint64_t start = clock_ns();
    effects_start();
    bool is_factored = invoke_driver(request->spelling, request->function, call);
    Effects whole = effects_finish();
    kept->facts.ns = clock_ns() - start;
    ledger_note_time(request->ledger, call, kept->facts.ns);
    char *solution =
        is_factored && effects_to_replay(whole).error_number == 0 ? scratch_copy(&place) : NULL;
    if (!solution) {
        return false;
    }
    outputs_save(&factors, kept->block);
    fill_at_random(&call->operands[ROLE_OUT]);
    Effects again;
    bool is_alike = solve(request, setup, kept, &again) && again.flags & FLAGS_INEXACT &&
                    !(again.flags & ~whole.flags) && outputs_equal(&place, solution);
    scratch_free(solution);
    kept->facts.effects.flags = whole.flags & ~again.flags;
    kept->facts.unsure_flags = again.flags;
    return is_alike;
}

Result *factors_make(const Keys *keys, Look *look) {
    const Request *request = keys->request;
    const Call *call = request->call;
    /* Finding that the ways differ costs a call, so it is done once. */
    uint64_t circumstances = nonzero(mix(mix(keys->conditions.low, call->shape.m), call->shape.n));
    Outputs factors = list_factors(call);
    Outputs inputs = factors;
    outputs_add(&inputs, &call->operands[ROLE_OUT]);
    Result *kept = request->ledger->solves_otherwise == circumstances
                       ? NULL
                       : look_copy_result(look, &factors, ledger_expected_ns(request->ledger, call),
                                          keys->setup);
    char *as_given = kept ? scratch_copy(&inputs) : NULL;
    bool is_alike = as_given && solves_alike(request, keys->setup, kept);
    if (as_given) {
        outputs_restore(&inputs, as_given);
        scratch_free(as_given);
        request->ledger->solves_otherwise = is_alike ? 0 : circumstances;
    }
    if (!is_alike) {
        look->is_misled = true;
        result_release(kept);
        return NULL;
    }
    return kept;
}
