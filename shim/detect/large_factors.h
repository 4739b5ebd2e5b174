/* What a thread remembers of large factors that may stay as they are, such as a layer's weights,
 * so that most of their hashes can be skipped. */
#ifndef OPSCOPE_SHIM_DETECT_LARGE_FACTORS_H
#define OPSCOPE_SHIM_DETECT_LARGE_FACTORS_H

#include "core/base/map.h"

#include <stdbool.h>

typedef struct {
    uint64_t probe;      /* of a few elements */
    uint64_t digest;     /* of its latest whole hash; 0 before the first */
    uint32_t agreements; /* of whole hashes, in a row */
    uint32_t uses;       /* since the latest */
    bool changes_unseen; /* by its probe, so it is always hashed */
    /* Where results witness it, the digests of its latest call. */
    uint64_t inputs, result;
} LargeFactor;

/* A zeroed one is empty. */
typedef struct {
    Map by_key;
} LargeFactors;

/* Before a call's records are fetched, which then last until the next time. */
void large_factors_make_room(LargeFactors *factors);

/* The record under a key other than 0, started afresh where the probe is another. NULL when memory
 * runs out. */
LargeFactor *large_factor(LargeFactors *factors, uint64_t key, uint64_t probe);

/* Whether its hash may be skipped once more. Each agreement earns `uses_per_agreement`. */
bool large_factor_is_trusted(const LargeFactor *factor, uint32_t uses_per_agreement);

enum { MOST_UNCHECKED_USES = 128 };

/* After a whole hash. Takes NULL too. */
void large_factor_note_digest(LargeFactor *factor, uint64_t digest);

void large_factors_free(LargeFactors *factors);

#endif
