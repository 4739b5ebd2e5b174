#include "shim/detect/large_factors.h"

enum { MOST_FACTORS = 4096 };

/* All are forgotten at once, so that what is kept does not depend on where they happen to lie. */
void large_factors_make_room(LargeFactors *factors) {
    if (factors->by_key.count >= MOST_FACTORS) {
        large_factors_free(factors);
    }
}

LargeFactor *large_factor(LargeFactors *factors, uint64_t key, uint64_t probe) {
    LargeFactor *factor = map_block(&factors->by_key, key, sizeof *factor);
    if (factor && factor->probe != probe) {
        *factor = (LargeFactor){.probe = probe, .changes_unseen = factor->changes_unseen};
    }
    return factor;
}

bool large_factor_is_trusted(const LargeFactor *factor, uint32_t uses_per_agreement) {
    return factor && !factor->changes_unseen && factor->uses < MOST_UNCHECKED_USES &&
           factor->uses < uses_per_agreement * factor->agreements;
}

void large_factor_note_digest(LargeFactor *factor, uint64_t digest) {
    if (factor) {
        factor->changes_unseen |= factor->digest != 0 && factor->digest != digest;
        factor->agreements += factor->digest == digest && factor->agreements < MOST_UNCHECKED_USES;
        factor->digest = digest;
        factor->uses = 0;
    }
}

void large_factors_free(LargeFactors *factors) {
    map_free_with_pointers(&factors->by_key);
}
