/* Is a gemv one of many that could be one gemm? Their vectors must lie at even steps, and each must
 * have been there before the last was multiplied, which an iteration's are not. */
#ifndef OPSCOPE_SHIM_DETECT_BATCHES_H
#define OPSCOPE_SHIM_DETECT_BATCHES_H

#include "core/call/call.h"

/* A site's latest gemv. Starts zeroed. */
typedef struct {
    uintptr_t vector;
    intptr_t step;   /* from the one before */
    uint64_t matrix; /* its fingerprint */
    uint64_t peek;   /* a digest of the start of the next vector */
    uint64_t streak;
} VectorRun;

/* Before the call. */
void batches_note_inputs(VectorRun *run, const Call *call);

/* After it, with the matrix's fingerprint. */
bool batches_is_member(VectorRun *run, uint64_t matrix);

#endif
