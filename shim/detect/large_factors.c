#include "shim/detect/large_factors.h"

enum { MOST_FACTORS = 4096, MOST_UNCHECKED_USES = 128 };

LargeFactor *large_factor(LargeFactors *factors, uint64_t key) {
    /* All are forgotten at once, so that what is kept does not depend on the table's order. */
    if (factors->by_key.count >= MOST_FACTORS) {
        large_factors_free(factors);
    }
    return map_block(&factors->by_key, key, sizeof(LargeFactor));
}

bool large_factor_needs_hash(const LargeFactor *factor) {
    return !factor->is_confirmed || factor->uses >= MOST_UNCHECKED_USES;
}

void large_factor_note_digest(LargeFactor *factor, uint64_t digest) {
    factor->changes_unseen |= factor->digest != 0 && factor->digest != digest;
    factor->is_confirmed |= factor->digest == digest;
    factor->digest = digest;
    factor->uses = 0;
}

void large_factors_free(LargeFactors *factors) {
    map_free_with_pointers(&factors->by_key);
}
