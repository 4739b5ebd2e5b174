/* What a thread remembers of witnessed factors, such as a layer's weights. An edit that met only
 * zeros shows in no result, so each is hashed whole now and then. */
#ifndef OPSCOPE_SHIM_DETECT_LARGE_FACTORS_H
#define OPSCOPE_SHIM_DETECT_LARGE_FACTORS_H

#include "core/base/map.h"

#include <stdbool.h>

typedef struct {
    uint64_t digest;         /* of its latest whole hash; 0 before the first */
    uint32_t uses;           /* since then */
    bool is_confirmed;       /* two whole hashes have agreed */
    bool changes_unseen;     /* by its sample, so it is always hashed */
    uint64_t inputs, result; /* the digests of its latest call */
} LargeFactor;

/* A zeroed one is empty. */
typedef struct {
    Map by_key;
} LargeFactors;

/* The record under a key other than 0, valid until the next call. NULL when memory runs out. */
LargeFactor *large_factor(LargeFactors *factors, uint64_t key);

bool large_factor_needs_hash(const LargeFactor *factor);

/* After a whole hash. */
void large_factor_note_digest(LargeFactor *factor, uint64_t digest);

void large_factors_free(LargeFactors *factors);

#endif
