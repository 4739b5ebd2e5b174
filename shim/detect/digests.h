/* The digests that a call goes by. Every claim rests on all of the inputs' bytes or all of the
 * result's: a large factor is spared its hash only where the result witnesses it. If the small
 * factor, a sample of the large one and the whole result are as before, the call produced nothing
 * new. */
#ifndef OPSCOPE_SHIM_DETECT_DIGESTS_H
#define OPSCOPE_SHIM_DETECT_DIGESTS_H

#include "core/content/fingerprint.h"
#include "core/content/sample.h"
#include "shim/detect/large_factors.h"

typedef struct {
    uint64_t factors[FACTOR_COUNT];
    uint64_t product;
    Role witnessed; /* the factor whose digest is that of a sample, or ROLE_OUT */
    bool confirmed; /* whole hashes of the witnessed one, two at least, have agreed so far */
    uint64_t ns;    /* the price of the factors' hashes so far */
} Digests;

/* The factor that the result could witness, or ROLE_OUT. */
Role witnessed_factor(const Call *call);

uint64_t digests_price(const Call *call, Role witnessed);

/* Before the call, since many routines overwrite their inputs. `witnessed` is set already. */
void digests_take(const VectorPath *path, const Call *call, Digests *digests);

/* After it, with the sample of any witnessed factor: fills in that one's digest and the product's.
 * A factor whose sample has missed a change is hashed whole and no longer witnessed. */
void digests_finish(LargeFactors *large, const VectorPath *path, const Call *call,
                    const Sample *sample, Digests *digests);

#endif
