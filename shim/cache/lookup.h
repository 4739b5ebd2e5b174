/* For ways that keep one result for a call: finding it in memory or in the folder, and keeping it
 * where it was not found. The caller releases each Result that it gets. */
#ifndef OPSCOPE_SHIM_CACHE_LOOKUP_H
#define OPSCOPE_SHIM_CACHE_LOOKUP_H

#include "shim/cache/call_outputs.h"
#include "shim/cache/result.h"

/* For a plan that has its payoff. */
void lookup_plan(WayPlan *plan, uint64_t probe);

/* NULL for a miss. A hit sets the attempt's `plain_ns`. */
Result *lookup_find(Attempt *attempt, WayPlan *plan, WideDigest key);

/* After a miss: room for a result that takes `ns` to compute, for the caller to fill. NULL where it
 * would be kept nowhere. */
Result *lookup_reserve(const Attempt *attempt, WayPlan *plan, uint64_t bytes, uint64_t ns);

void lookup_keep(const Attempt *attempt, const WayPlan *plan, Result *result);

#endif
