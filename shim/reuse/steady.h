/* Sparing a factor that stays as it is, such as a layer's weights, its hash where the other factor
 * is new. No claim rests on that call alone: a later one that would repeat it, or its rows, is
 * hashed whole, and an edit since then leaves the two with different fingerprints. */
#ifndef OPSCOPE_SHIM_REUSE_STEADY_H
#define OPSCOPE_SHIM_REUSE_STEADY_H

#include "core/call/call.h"

typedef struct {
    uint64_t place; /* a digest of its address and layout */
    uint64_t probe, digest;
    uint32_t agreements; /* of whole hashes, in a row */
    uint32_t unchecked_uses;
    bool changes_unseen; /* by its probe */
} SteadyFactor;

enum { STEADY_SLOTS = 512 };

/* A thread's. They start zeroed. All are forgotten at once, so that what is kept does not depend on
 * where the factors happen to lie. */
typedef struct {
    SteadyFactor slots[STEADY_SLOTS];
    size_t count;
} SteadyFactors;

/* The records of a call's factors, new if need be. NULL for one that is too small to gain. */
void steady_records(SteadyFactors *factors, const Operand operands[FACTOR_COUNT],
                    SteadyFactor *records[FACTOR_COUNT]);

/* Whether its `digest` may stand for it once more. */
bool steady_is_trusted(const SteadyFactor *factor);

/* After a whole hash. */
void steady_note_digest(SteadyFactor *factor, uint64_t digest);

/* Remembers a factor's fingerprint. True only if no thread has had it before. */
bool steady_is_first_sight(uint64_t digest);

#endif
