/* The shim's own work on a call runs between these two. The real function runs outside them, since
 * it may call the shim again, or never return. */
#ifndef OPSCOPE_SHIM_ENTRY_OWN_WORK_H
#define OPSCOPE_SHIM_ENTRY_OWN_WORK_H

#include "shim/entry/life_cycle.h"
#include "shim/host/signals.h"

#include <errno.h>

/* Returns the host's errno. */
static inline int enter_own_work(void) {
    /* Each jump out of the shim costs a thread its state, so it is worth two system calls. */
    if (this_thread.defers_signals) {
        this_thread.deferred_signals = signals_defer();
    }
    this_thread.busy = true;
    atomic_signal_fence(memory_order_seq_cst);
    return errno;
}

static inline void leave_own_work(int host_errno) {
    /* Nothing will flush a call made after the exit handler, so it finishes again. */
    if (this_thread.ending) {
        finish_recording();
    }
    errno = host_errno;
    atomic_signal_fence(memory_order_seq_cst);
    this_thread.busy = false;
    if (this_thread.defers_signals) {
        signals_allow(this_thread.deferred_signals);
    }
}

#endif
