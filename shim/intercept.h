/* What every wrapper does: find the real function and the site, record, and forward. */
#ifndef OPSCOPE_SHIM_INTERCEPT_H
#define OPSCOPE_SHIM_INTERCEPT_H

#include "shim/routines.h"
#include "shim/unwind.h"

void intercept(const Spelling *spelling, const Slots *slots, Caller caller);

#endif
