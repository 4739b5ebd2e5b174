/* The members of a cblas_?gemm_batch call, each as the slots of a cblas_?gemm call. */
#ifndef OPSCOPE_SHIM_BLAS_BATCH_H
#define OPSCOPE_SHIM_BLAS_BATCH_H

#include "shim/blas/routines.h"

typedef struct {
    const Spelling *spelling;
    const Slots *slots;
    size_t integer_size;
    int64_t groups;
    int64_t group;
    int64_t done_in_group;
    int64_t done;
} Batch;

Batch batch_start(const Spelling *spelling, Dialect dialect, const Slots *slots);

/* False after the last member. */
bool batch_next(Batch *batch, Slots *member);

#endif
