/* Calls of the shim's own into the host's library. */
#ifndef OPSCOPE_SHIM_BLAS_INVOKE_H
#define OPSCOPE_SHIM_BLAS_INVOKE_H

#include "core/call/call.h"
#include "shim/blas/spellings.h"

/* out = alpha op(a) b, by columns, where op(a) is m by k and b and out are packed. */
typedef struct {
    Shape shape;
    Scalar alpha;
    bool transposes_a;
    const void *a;
    int64_t a_stride;
    const void *b;
    void *out;
} OwnProduct;

/* `function` is a gemm of this spelling, but not a batch. */
void invoke_gemm(Spelling spelling, const void *function, const OwnProduct *product);

/* Makes a gesv or posv call on what its arrays hold now, and leaves its `info` alone. False where
 * it reports an error. */
bool invoke_driver(Spelling driver, const void *function, const Call *call);

/* The routine that solves with what gesv or posv leaves of its matrix. */
Spelling solver_spelling(Spelling driver);

/* Overwrites the right-hand sides of a gesv or posv call, given packed factors and any pivots.
 * `function` is of solver_spelling. False where it reports an error. */
bool invoke_solver(Spelling driver, const void *function, const Call *call, const void *factors,
                   const void *pivots);

#endif
