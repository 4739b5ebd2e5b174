/* Which calls have their matrices checked for a pattern. */
#ifndef OPSCOPE_SHIM_RECORD_PATTERNS_H
#define OPSCOPE_SHIM_RECORD_PATTERNS_H

#include "core/trace/call_detail.h"
#include "shim/record/sites.h"

/* Before a call that is fingerprinted. Does floating-point work. */
void check_pattern(ThreadSite *site, const Call *call, CallDetail *detail);

#endif
