#include "shim/reuse/steady.h"

#include "core/base/mix.h"
#include "core/content/probe.h"

#include <stdatomic.h>

enum { LEAST_BYTES = 8 << 10, FIRST_UNCHECKED = 16, MOST_UNCHECKED = 128, SEEN_WORDS = 1 << 14 };

/* A Bloom filter: as it fills, more is hashed, and nothing is missed. */
static _Atomic(uint64_t) seen[SEEN_WORDS];

SteadyFactor *steady_record(SteadyFactors *factors, const Operand *operand) {
    if (operand_bytes(operand) < LEAST_BYTES) {
        return NULL;
    }
    uint64_t place = mix((uintptr_t)operand->data + operand->precision,
                         operand->lines << 42 ^ operand->length << 21 ^ (uint64_t)operand->stride);
    uint64_t probe = probe_factor(operand);
    SteadyFactor *factor = &factors->slots[place % STEADY_FACTORS];
    if (factor->place != place || factor->probe != probe) {
        *factor =
            (SteadyFactor){.place = place,
                           .probe = probe,
                           .changes_unseen = factor->place == place && factor->changes_unseen};
    }
    return factor;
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
