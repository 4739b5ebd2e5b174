/* Which calls get their operands sketched, and the rows that follow from it. */
#ifndef OPSCOPE_SHIM_RECORD_SKETCHING_H
#define OPSCOPE_SHIM_RECORD_SKETCHING_H

#include "shim/record/observation.h"

/* For a call whose number at its site has reached `next_sketched_call`. Before the real function,
 * since trmm and trsm overwrite a factor. Returns whether sketch_result is to follow. */
bool sketch_factors(Thread *thread, ThreadSite *site, const Observation *observation);

/* After the real function, once the thread's `sequence` is that of the call. */
void sketch_result(Thread *thread, const ThreadSite *site, const Call *call);

#endif
