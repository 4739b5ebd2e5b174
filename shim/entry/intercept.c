#include "shim/entry/intercept.h"

#include "shim/blas/batch.h"
#include "shim/host/clock.h"
#include "shim/record/observe.h"
#include "shim/record/process.h"

#include <errno.h>

/* The shim's own work runs between these two; the real function runs outside them, since it may
 * call us again, or never return. */
static inline int enter(void) {
    this_thread.busy = true;
    atomic_signal_fence(memory_order_seq_cst);
    return errno;
}

static inline void leave(int host_errno) {
    errno = host_errno;
    atomic_signal_fence(memory_order_seq_cst);
    this_thread.busy = false;
}

/* `site` is NULL for a call that is not to be recorded. */
typedef struct {
    Binding binding;
    Thread *thread;
    ThreadSite *site;
} Route;

static inline __attribute__((always_inline)) void
forward_one(const Route *route, const Spelling *spelling, const Slots *slots) {
    if (!route->site) {
        call_with_slots(route->binding.function, slots);
        return;
    }
    Observation observation;
    int host_errno = enter();
    bool does_work = describe_slots(spelling, route->binding.dialect, slots, &observation.call);
    if (does_work) {
        observe_before(route->thread, route->site, &observation);
    } else {
        /* Counted now, as the error handler may not return. */
        observe_idle(route->thread, route->site);
    }
    leave(host_errno);
    bool timed = does_work && observation.plan.timed;
    uint64_t start = timed ? clock_ns() : 0;
    call_with_slots(route->binding.function, slots);
    if (does_work) {
        uint64_t end = timed ? clock_ns() : 0;
        host_errno = enter();
        observe_after(route->thread, route->site, &observation, end - start);
        leave(host_errno);
    }
}

__attribute__((noinline)) static void loop_over_batch(const Route *route, const Spelling *spelling,
                                                      const Slots *slots) {
    Batch batch = batch_start(spelling, route->binding.dialect, slots);
    for (Slots member; batch_next(&batch, &member);) {
        forward_one(route, spelling->member, &member);
    }
}

/* gemm leaves its factors as they were, so the members can be looked at afterwards. They share
 * the time by their FLOPs. */
static void record_batch(const Route *route, const Spelling *spelling, const Slots *slots,
                         uint64_t ns) {
    Dialect dialect = route->binding.dialect;
    Observation observation;
    Slots member;
    uint64_t flops = 0;
    for (Batch batch = batch_start(spelling, dialect, slots); batch_next(&batch, &member);) {
        describe_slots(spelling->member, dialect, &member, &observation.call);
        flops += observation.call.flops;
    }
    for (Batch batch = batch_start(spelling, dialect, slots); batch_next(&batch, &member);) {
        if (!describe_slots(spelling->member, dialect, &member, &observation.call) || flops == 0) {
            observe_idle(route->thread, route->site);
            continue;
        }
        observe_before(route->thread, route->site, &observation);
        observation.plan.timed = true;
        observe_after(route->thread, route->site, &observation,
                      (uint64_t)((__uint128_t)ns * observation.call.flops / flops));
    }
}

__attribute__((noinline)) static void forward_batch(const Route *route, const Spelling *spelling,
                                                    const Slots *slots) {
    uint64_t start = clock_ns();
    call_with_slots(route->binding.function, slots);
    if (route->site) {
        uint64_t ns = clock_ns() - start;
        int host_errno = enter();
        record_batch(route, spelling, slots, ns);
        leave(host_errno);
    }
}

static inline void find_route(const Spelling *spelling, Caller caller, Route *route) {
    /* Busy means a signal handler has interrupted the shim, or has left it by longjmp. */
    bool was_busy = this_thread.busy;
    int host_errno = enter();
    route->thread = was_busy ? NULL : thread_current();
    CallPoint *point = route->thread ? call_point(&route->thread->points, spelling, caller) : NULL;
    if (point) {
        route->binding = point->binding;
        route->site = point->nested ? NULL : site_of_call(route->thread, point, caller);
    } else {
        route->binding = resolve(spelling, caller.return_address);
        route->site = NULL;
        process_lose_calls(was_busy ? "BLAS was called from a signal handler" : "out of memory");
    }
    leave(host_errno);
    this_thread.busy = was_busy;
}

void intercept(const Spelling *spelling, const Slots *slots, Caller caller) {
    Route route;
    find_route(spelling, caller, &route);
    if (!spelling->member) {
        forward_one(&route, spelling, slots);
    } else if (route.binding.is_member) {
        loop_over_batch(&route, spelling, slots);
    } else {
        forward_batch(&route, spelling, slots);
    }
}
