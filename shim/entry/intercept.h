/* What every wrapper does: find the real function and the site, record, and forward. */
#ifndef OPSCOPE_SHIM_ENTRY_INTERCEPT_H
#define OPSCOPE_SHIM_ENTRY_INTERCEPT_H

#include "shim/blas/routines.h"
#include "shim/callers/unwind.h"

void intercept(const Spelling *spelling, const Slots *slots, Caller caller);

#endif
