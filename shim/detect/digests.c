#include "shim/detect/digests.h"

#include "core/base/mix.h"
#include "core/cache/costs.h"
#include "core/content/probe.h"
#include "shim/host/settings.h"

#include <stdatomic.h>

enum {
    STEADY_BYTES = 8 << 10,
    STEADY_USES = 16,
    WITNESSED_BYTES = 1 << 20,
    WITNESSED_RATIO = 4,
    SEEN_WORDS = 1 << 14,
};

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

/* True only if no thread has had it before. A Bloom filter: as it fills, more is hashed. */
static bool is_new_digest(uint64_t digest) {
    static _Atomic(uint64_t) seen[SEEN_WORDS];
    uint64_t bits =
        1ULL << (digest >> 58) | 1ULL << (digest >> 52 & 63) | 1ULL << (digest >> 46 & 63);
    _Atomic(uint64_t) *word = &seen[digest % SEEN_WORDS];
    return (atomic_load_explicit(word, memory_order_relaxed) & bits) != bits &&
           (atomic_fetch_or_explicit(word, bits, memory_order_relaxed) & bits) != bits;
}

/* By its address and layout. NULL for one that is too small to gain. */
static LargeFactor *factor_in_place(LargeFactors *large, const Operand *operand) {
    if (operand_bytes(operand) < STEADY_BYTES) {
        return NULL;
    }
    uint64_t layout = operand->lines << 42 ^ operand->length << 21 ^ (uint64_t)operand->stride;
    return large_factor(large, nonzero(mix((uintptr_t)operand->data + operand->precision, layout)),
                        probe_factor(operand));
}

/* The steadier factor goes last, or else the larger. */
static void hash_general_product(LargeFactors *large, const VectorPath *path, const Call *call,
                                 Digests *digests) {
    large_factors_make_room(large);
    LargeFactor *known[] = {factor_in_place(large, &call->operands[ROLE_LHS]),
                            factor_in_place(large, &call->operands[ROLE_RHS])};
    /* A matrix times itself is hashed as the left factor in any case. */
    known[ROLE_LHS] = known[ROLE_LHS] == known[ROLE_RHS] ? NULL : known[ROLE_LHS];
    bool trusted[] = {large_factor_is_trusted(known[ROLE_LHS], STEADY_USES),
                      large_factor_is_trusted(known[ROLE_RHS], STEADY_USES)};
    bool lhs_is_last = trusted[ROLE_LHS] == trusted[ROLE_RHS]
                           ? bytes_of(call, ROLE_LHS) > bytes_of(call, ROLE_RHS)
                           : trusted[ROLE_LHS];
    Role role = lhs_is_last ? ROLE_RHS : ROLE_LHS;
    for (size_t turn = 0, is_new = false; turn < FACTOR_COUNT; turn++, role = other_factor(role)) {
        if (is_new && known[role] && trusted[role]) {
            known[role]->uses++;
            digests->factors[role] = known[role]->digest;
            digests->unchecked = role;
        } else {
            digests->factors[role] = hash_factor(path, call, role, digests);
            large_factor_note_digest(known[role], digests->factors[role]);
            is_new = (known[ROLE_LHS] || known[ROLE_RHS]) && is_new_digest(digests->factors[role]);
        }
    }
}

void digests_take(LargeFactors *large, const VectorPath *path, const Call *call, Digests *digests) {
    *digests = (Digests){.witnessed = digests->witnessed, .unchecked = ROLE_OUT};
    if (digests->witnessed != ROLE_OUT) {
        Role small = other_factor(digests->witnessed);
        digests->factors[small] = hash_factor(path, call, small, digests);
    } else if (is_general_product(call->routine) && settings.detail == DETAIL_AUTO) {
        hash_general_product(large, path, call, digests);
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
    large_factors_make_room(large);
    LargeFactor *factor = large_factor(large, *digest, 0);
    if (factor && !factor->changes_unseen) {
        /* One that is used once, like weights in training, is never hashed whole. */
        bool is_first_use = factor->inputs == 0;
        uint64_t inputs = fingerprint_product(call, digests->factors);
        uint64_t result = fingerprint_operand(path, &call->operands[ROLE_OUT]);
        factor->changes_unseen = inputs == factor->inputs && result != factor->result;
        factor->inputs = inputs;
        factor->result = result;
        factor->uses++;
        if (!is_first_use && !factor->changes_unseen &&
            !large_factor_is_trusted(factor, MOST_UNCHECKED_USES)) {
            large_factor_note_digest(factor, fingerprint_operand(path, operand));
        }
    }
    if (factor && !factor->changes_unseen) {
        digests->product = nonzero(mix(factor->inputs, factor->result));
        digests->confirmed = factor->agreements > 0;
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

bool digests_confirm(LargeFactors *large, const VectorPath *path, const Call *call,
                     Digests *digests) {
    Role role = digests->unchecked;
    if (role == ROLE_OUT) {
        return true;
    }
    uint64_t digest = hash_factor(path, call, role, digests);
    large_factor_note_digest(factor_in_place(large, &call->operands[role]), digest);
    digests->unchecked = ROLE_OUT;
    return digest == digests->factors[role];
}
