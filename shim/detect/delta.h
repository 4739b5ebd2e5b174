/* Which rows, columns or slices of a gemm or gemv had this thread multiplied before, and which
 * does it hold twice? */
#ifndef OPSCOPE_SHIM_DETECT_DELTA_H
#define OPSCOPE_SHIM_DETECT_DELTA_H

#include "core/trace/trace.h"
#include "shim/detect/digests.h"
#include "shim/detect/history.h"

typedef struct {
    DeltaKind kind; /* the best; DELTA_NONE at least */
    uint64_t reused;
    uint64_t distance; /* in examined calls, back to the last with the same fixed factor */
    uint64_t ns;       /* the price of this search */
    bool material;     /* enough to go on looking */
    uint64_t copies[FACTOR_COUNT]; /* new rows of lhs, and columns of rhs, that equal another */
} Delta;

/* Of a call that takes so long, by the best kind of reuse or of copies. */
uint64_t delta_saved_ns(const Delta *delta, Shape shape, uint64_t call_ns);

/* What experience at a site says about digesting each factor. Starts zeroed. */
typedef struct {
    uint64_t calls;
    uint64_t lines[FACTOR_COUNT]; /* digested so far */
    bool has_shown_reuse[FACTOR_COUNT];
} DeltaHints;

/* After the call. A product that the thread has examined before yields nothing: it is a repeat. */
Delta delta_examine(History *history, DeltaHints *hints, const VectorPath *path, const Call *call,
                    const Digests *digests);

#endif
