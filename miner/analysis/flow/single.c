#include "miner/analysis/flow/single.h"

#include "core/cache/costs.h"
#include "core/content/special.h"

#include <math.h>

/* These err on the slow side, since no saving may be claimed that is not there. */
static const double SAVED_BY_HALVING = 0.35; /* trmm and syrk are less tuned than gemm */
static const double SAVED_BY_BATCHING = 0.5;

/* The share of the call's time that a pass over one element takes. */
static double element_share(Routine routine, const CallRecord *call) {
    return (double)element_size(routine.precision) / FRESH_BYTES_PER_NS / fmax(1, (double)call->ns);
}

Claim claim_of_copies(Routine routine, const CallRecord *call, double share) {
    double passes = call->detail.addend ? 2 : 1;
    double result = (double)call->shape.m * (double)call->shape.n * element_share(routine, call);
    return (Claim){KIND_DUPLICATE_ROWS, share, share - passes * result};
}

Claim claim_of_call(Routine routine, const CallRecord *call) {
    const CallDetail *detail = &call->detail;
    double m = (double)call->shape.m;
    double k = (double)call->shape.k;
    double n = (double)call->shape.n;
    double element = element_share(routine, call);
    double result = m * n * element;
    double other = k * (detail->special_role == ROLE_LHS ? n : m) * element;
    if (detail->transpose_of || detail->special == SPECIAL_ZERO) {
        return (Claim){detail->special == SPECIAL_ZERO ? KIND_ZERO : KIND_TRANSPOSED, 1,
                       1 - result};
    }
    switch (detail->special) {
    case SPECIAL_IDENTITY:
        return (Claim){KIND_IDENTITY, 1, 1 - other - result};
    case SPECIAL_DIAGONAL:
        return (Claim){KIND_DIAGONAL, 1 - 1 / (2 * k), 1 - other - result};
    case SPECIAL_CONSTANT:
        return (Claim){KIND_CONSTANT, 1 - 1 / (2 * (detail->special_role == ROLE_LHS ? m : n)),
                       1 - other - result};
    case SPECIAL_TRIANGULAR:
        return (Claim){KIND_TRIANGULAR, (1 - 1 / k) / 2, SAVED_BY_HALVING - result / 2};
    case SPECIAL_SYMMETRIC:
        return (Claim){KIND_SYMMETRIC, (1 - 1 / n) / 2, SAVED_BY_HALVING - result / 2};
    default:
        return (Claim){KIND_BATCH, (double)detail->is_batched, SAVED_BY_BATCHING};
    }
}
