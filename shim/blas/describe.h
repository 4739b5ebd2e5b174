/* From arguments to a call. Nothing after this knows about spellings. */
#ifndef OPSCOPE_SHIM_BLAS_DESCRIBE_H
#define OPSCOPE_SHIM_BLAS_DESCRIBE_H

#include "core/call/call.h"
#include "shim/blas/arguments.h"

/* For any spelling but a batch. False for a call that is invalid, empty, scaled by zero or a
 * query for work space, whose operands must not be read. Touches no operand and no floating-point
 * state. */
bool describe_call(Spelling spelling, Dialect dialect, const Arguments *arguments, Call *call);

/* Completes the call once it has returned `result`. False where the library found it invalid. */
bool describe_outcome(Spelling spelling, Dialect dialect, const Arguments *arguments,
                      uintptr_t result, Call *call);

#endif
