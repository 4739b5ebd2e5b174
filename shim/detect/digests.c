#include "shim/detect/digests.h"

#include "core/base/mix.h"
#include "core/cache/costs.h"

enum { WITNESSED_BYTES = 1 << 20, WITNESSED_RATIO = 4 };

/* Products and triangular solves: every element of either factor has a part in the result. */
static bool shows_factors_in_result(const Call *call) {
    return call->operand_count == ROLE_COUNT && !call_has_one_factor(call) &&
           call->operands[ROLE_OUT].access == ACCESS_WRITTEN;
}

static uint64_t bytes_of(const Call *call, Role role) {
    return operand_bytes(&call->operands[role]);
}

Role witnessed_factor(const Call *call) {
    Role large = bytes_of(call, ROLE_RHS) > bytes_of(call, ROLE_LHS) ? ROLE_RHS : ROLE_LHS;
    uint64_t bytes = bytes_of(call, large);
    bool qualifies =
        bytes > WITNESSED_BYTES && shows_factors_in_result(call) &&
        bytes >= WITNESSED_RATIO * (bytes_of(call, other_factor(large)) + bytes_of(call, ROLE_OUT));
    return qualifies ? large : ROLE_OUT;
}

uint64_t digests_price(const Call *call, Role witnessed) {
    uint64_t bytes = 0;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        bytes += role == witnessed ? 0 : bytes_of(call, role);
    }
    return bytes / READ_BYTES_PER_NS;
}

static uint64_t hash_factor(const VectorPath *path, const Call *call, Role role, Digests *digests) {
    digests->ns += bytes_of(call, role) / READ_BYTES_PER_NS;
    return role == ROLE_LHS ? fingerprint_lhs(path, call)
                            : fingerprint_operand(path, &call->operands[role]);
}

void digests_take(const VectorPath *path, const Call *call, Digests *digests) {
    *digests = (Digests){.witnessed = digests->witnessed};
    if (digests->witnessed != ROLE_OUT) {
        Role small = other_factor(digests->witnessed);
        digests->factors[small] = hash_factor(path, call, small, digests);
    } else {
        digests->factors[ROLE_LHS] = hash_factor(path, call, ROLE_LHS, digests);
        digests->factors[ROLE_RHS] = call_has_one_factor(call)
                                         ? digests->factors[ROLE_LHS]
                                         : hash_factor(path, call, ROLE_RHS, digests);
    }
}

/* Found by its sample, since interpreters copy their arrays. */
static void witness(LargeFactors *large, const VectorPath *path, const Call *call,
                    const Sample *sample, Digests *digests) {
    const Operand *operand = &call->operands[digests->witnessed];
    uint64_t *digest = &digests->factors[digests->witnessed];
    *digest = fingerprint_bytes(mix(operand->lines, operand->length),
                                (Span){(const char *)sample, sizeof *sample});
    LargeFactor *factor = large_factor(large, *digest);
    if (factor && !factor->changes_unseen) {
        /* One that is used once, like weights in training, is never hashed whole. */
        bool is_first_use = factor->inputs == 0;
        uint64_t inputs = fingerprint_product(call, digests->factors);
        uint64_t result = fingerprint_operand(path, &call->operands[ROLE_OUT]);
        factor->changes_unseen = inputs == factor->inputs && result != factor->result;
        factor->inputs = inputs;
        factor->result = result;
        factor->uses++;
        if (!is_first_use && !factor->changes_unseen && large_factor_needs_hash(factor)) {
            large_factor_note_digest(factor, fingerprint_operand(path, operand));
        }
    }
    if (factor && !factor->changes_unseen) {
        digests->product = nonzero(mix(factor->inputs, factor->result));
        digests->confirmed = factor->is_confirmed;
    } else {
        *digest = fingerprint_operand(path, operand);
        digests->witnessed = ROLE_OUT;
    }
}

void digests_finish(LargeFactors *large, const VectorPath *path, const Call *call,
                    const Sample *sample, Digests *digests) {
    if (digests->witnessed != ROLE_OUT) {
        witness(large, path, call, sample, digests);
    }
    if (digests->witnessed == ROLE_OUT) {
        digests->product = fingerprint_product(call, digests->factors);
    }
}
