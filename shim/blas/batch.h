/* The members of a cblas_?gemm_batch call. */
#ifndef OPSCOPE_SHIM_BLAS_BATCH_H
#define OPSCOPE_SHIM_BLAS_BATCH_H

#include "shim/blas/describe.h"

typedef struct {
    Spelling member_spelling;
    Dialect dialect;
    const Arguments *arguments;
    bool is_readable; /* not so with several groups in integers of unknown width */
    int64_t groups;
    int64_t group;
    int64_t done_in_group;
    int64_t done;
} Batch;

Batch batch_start(Spelling spelling, Dialect dialect, const Arguments *arguments);

/* Describes the next member, with no FLOPs if it does no work. False after the last. */
bool batch_next(Batch *batch, Call *member);

#endif
