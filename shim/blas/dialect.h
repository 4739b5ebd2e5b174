/* What a name does not say about how a library reads its arguments. */
#ifndef OPSCOPE_SHIM_BLAS_DIALECT_H
#define OPSCOPE_SHIM_BLAS_DIALECT_H

#include "shim/blas/spellings.h"

typedef enum { WIDTH_UNKNOWN, WIDTH_32, WIDTH_64 } IntegerWidth;

typedef struct {
    /* A single integer of unknown width is read as 32 bits, which is right either way for values
     * below 2^31. An array of them cannot be read. */
    _Alignas(uint16_t) uint8_t width;
    bool allows_conjugate_only; /* the transposition R, which only OpenBLAS takes */
} Dialect;

/* Asks the library that has this function, so not before the host itself calls it: its constructor
 * must have run. The caller is on a slow path, as for the next. */
Dialect probe_dialect(Spelling spelling, const void *function);

/* The function that tells how many threads this one uses, or NULL. */
const void *find_thread_count(const void *function);

#endif
