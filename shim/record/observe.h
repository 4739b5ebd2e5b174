/* Looking at one call, before and after the real function runs. */
#ifndef OPSCOPE_SHIM_RECORD_OBSERVE_H
#define OPSCOPE_SHIM_RECORD_OBSERVE_H

#include "core/call/services.h"
#include "shim/record/observation.h"

/* For a call that does work, with `call` filled in. */
void observe_before(Thread *thread, ThreadSite *site, const Callee *callee,
                    Observation *observation);

/* `ns` is read only if the plan has the call timed. */
void observe_after(Thread *thread, ThreadSite *site, Observation *observation, uint64_t ns);

/* For a call that the cache answered, as well. */
void observe_service(Thread *thread, ThreadSite *site, Service service, uint64_t saved_ns);

/* Counts a call that is invalid, empty or scaled by zero. */
void observe_idle(Thread *thread, ThreadSite *site);

#endif
