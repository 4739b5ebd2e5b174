#include "shim/reuse/steady.h"

#include "core/base/mix.h"
#include "core/content/probe.h"

#include <stdatomic.h>

enum { LEAST_BYTES = 8 << 10, FIRST_UNCHECKED = 16, MOST_UNCHECKED = 128, SEEN_WORDS = 1 << 14 };

/* A Bloom filter: as it fills, more is hashed, and nothing is missed. */
static _Atomic(uint64_t) seen[SEEN_WORDS];

static SteadyFactor *record_of(SteadyFactors *factors, const Operand *operand) {
    uint64_t place =
        nonzero(mix((uintptr_t)operand->data + operand->precision,
                    operand->lines << 42 ^ operand->length << 21 ^ (uint64_t)operand->stride));
    size_t slot = place % STEADY_SLOTS;
    while (factors->slots[slot].place && factors->slots[slot].place != place) {
        slot = (slot + 1) % STEADY_SLOTS;
    }
    SteadyFactor *factor = &factors->slots[slot];
    uint64_t probe = probe_factor(operand);
    if (!factor->place || factor->probe != probe) {
        factors->count += !factor->place;
        *factor = (SteadyFactor){
            .place = place, .probe = probe, .changes_unseen = factor->changes_unseen};
    }
    return factor;
}

void steady_records(SteadyFactors *factors, const Operand operands[FACTOR_COUNT],
                    SteadyFactor *records[FACTOR_COUNT]) {
    if (factors->count >= (size_t)STEADY_SLOTS / 4 * 3) {
        memset(factors, 0, sizeof *factors);
    }
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        const Operand *operand = &operands[role];
        records[role] = operand_bytes(operand) < LEAST_BYTES ? NULL : record_of(factors, operand);
    }
}

bool steady_is_trusted(const SteadyFactor *factor) {
    return factor && !factor->changes_unseen && factor->agreements > 0 &&
           factor->unchecked_uses < FIRST_UNCHECKED * factor->agreements &&
           factor->unchecked_uses < MOST_UNCHECKED;
}

void steady_note_digest(SteadyFactor *factor, uint64_t digest) {
    if (factor) {
        factor->changes_unseen |= factor->digest != 0 && factor->digest != digest;
        factor->agreements += factor->digest == digest && factor->agreements < MOST_UNCHECKED;
        factor->digest = digest;
        factor->unchecked_uses = 0;
    }
}

bool steady_is_first_sight(uint64_t digest) {
    uint64_t bits =
        1ULL << (digest >> 58) | 1ULL << (digest >> 52 & 63) | 1ULL << (digest >> 46 & 63);
    _Atomic(uint64_t) *word = &seen[digest % SEEN_WORDS];
    return (atomic_load_explicit(word, memory_order_relaxed) & bits) != bits &&
           (atomic_fetch_or_explicit(word, bits, memory_order_relaxed) & bits) != bits;
}
