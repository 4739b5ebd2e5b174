/* A copy with a stride of 0, as a fill. Since copy is only timed, and has no Call, this way stands
 * apart from the others. It gives the same bits. */
#ifndef OPSCOPE_SHIM_FASTER_WAY_FILL_H
#define OPSCOPE_SHIM_FASTER_WAY_FILL_H

#include "shim/blas/invoke.h"

bool is_fill(Spelling spelling, Dialect dialect, const Arguments *arguments);

/* Leaves arguments for which the routine does nothing, and returns the time that it has saved. */
uint64_t serve_fill(Callable copy, Dialect dialect, Arguments *arguments);

#endif
