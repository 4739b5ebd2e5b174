/* Which elements of which results are watched, and the rows that say what became of them. */
#ifndef OPSCOPE_SHIM_RECORD_WATCHING_H
#define OPSCOPE_SHIM_RECORD_WATCHING_H

#include "shim/record/thread.h"

/* Both for a call that may_watch picks. The first comes before the call is looked at. */
void watching_before(Thread *thread, const Call *call);
void watching_after(Thread *thread, ThreadSite *site, const Call *call);

static inline bool may_watch(const Call *call) {
    return call->flops >= LEAST_WATCHED_FLOPS && is_matrix_by_matrix(call->routine) &&
           call->shape.m >= LEAST_WATCHED_SIDE && call->shape.n >= LEAST_WATCHED_SIDE;
}

#endif
