/* Calls of the shim's own into the host's library: of any routine, in any convention. */
#ifndef OPSCOPE_SHIM_BLAS_INVOKE_H
#define OPSCOPE_SHIM_BLAS_INVOKE_H

#include "core/call/call.h"
#include "shim/blas/arguments.h"

typedef struct {
    Spelling spelling; /* but not a batch */
    const void *function;
} Callable;

typedef union {
    char letter; /* a flag, as Fortran's upper-case letter */
    int64_t integer;
    uint64_t size; /* the same */
    Scalar scalar;
    const void *array;
} Value;

/* There is a value for each argument in the routine's row of the table, also where this spelling
 * does not take it: two for STRIDED and SIZED_WORK, and none for INFO. Fortran has no layout by
 * rows. Returns `info`, or 0 for a routine that has none. */
int32_t invoke(Callable callable, bool by_rows, const Value *values);

/* Makes the host's call to a Fortran routine as a query for the size of `work`, its work space. */
void invoke_as_query(Callable callable, const Arguments *arguments, const void *work);

#endif
