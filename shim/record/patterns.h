/* Which calls have their matrices checked for a pattern, and are put to the faster ways' rules. */
#ifndef OPSCOPE_SHIM_RECORD_PATTERNS_H
#define OPSCOPE_SHIM_RECORD_PATTERNS_H

#include "shim/record/observation.h"

/* Before and after a call that is fingerprinted. Both do floating-point work. */
void check_pattern(ThreadSite *site, Observation *observation);
void check_outputs(Observation *observation);

#endif
