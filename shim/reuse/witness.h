/* Sparing a huge operand its hash. If the small factor, a sample of the large one and the whole
 * result are all as before, the call produced nothing new. */
#ifndef OPSCOPE_SHIM_REUSE_WITNESS_H
#define OPSCOPE_SHIM_REUSE_WITNESS_H

#include "core/base/map.h"
#include "core/content/fingerprint.h"
#include "core/content/sample.h"

/* The digests that a call goes by. */
typedef struct {
    uint64_t factors[FACTOR_COUNT];
    uint64_t product;
    Role witnessed; /* the factor whose digest is that of a sample, or ROLE_OUT for none */
    bool confirmed; /* and whole hashes of it, two at least, have agreed so far */
} Digests;

/* A thread's large operands, by their samples. A zeroed one is empty. */
typedef struct {
    Map by_sample;
} Witnesses;

/* After the call, given the small factor's digest: fills in the large one's and the product's.
 * Once a sample has missed a change, that operand is hashed whole and no longer witnessed. */
void witness_call(Witnesses *witnesses, const VectorPath *path, const Call *call,
                  const Sample *large_sample, Digests *digests);

#endif
