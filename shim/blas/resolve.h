/* Finding the function that a call would have reached without the shim. */
#ifndef OPSCOPE_SHIM_BLAS_RESOLVE_H
#define OPSCOPE_SHIM_BLAS_RESOLVE_H

#include "shim/blas/routines.h"

typedef struct {
    BlasFunction *function;
    const void *address; /* the same, as data */
    Dialect dialect;
    bool is_member; /* no library has this batch function, so `function` computes one member */
} Binding;

/* Slow, so callers keep the answer. With no such function anywhere, says so and exits with 127,
 * as the loader would have. */
Binding resolve(const Spelling *spelling, const void *return_address);

#endif
