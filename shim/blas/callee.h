/* What a site needs to know of the function that is called there. */
#ifndef OPSCOPE_SHIM_BLAS_CALLEE_H
#define OPSCOPE_SHIM_BLAS_CALLEE_H

#include "shim/blas/spellings.h"

#include <stdatomic.h>

typedef struct {
    Routine routine;
    Spelling spelling;
    uint64_t key;                        /* differs between names, and between libraries */
    _Atomic(const void *) function;      /* that runs; NULL until the first call */
    _Atomic(int (*)(void)) thread_count; /* of its library, set before the function; or NULL */
} Callee;

#endif
