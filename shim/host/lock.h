/* A lock that a signal handler may try, and that is no cancellation point. */
#ifndef OPSCOPE_SHIM_HOST_LOCK_H
#define OPSCOPE_SHIM_HOST_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* A zeroed one is free. */
typedef struct {
    atomic_bool held;
} Lock;

static inline bool lock_try(Lock *lock) {
    return !atomic_exchange_explicit(&lock->held, true, memory_order_acquire);
}

static inline void lock_release(Lock *lock) {
    atomic_store_explicit(&lock->held, false, memory_order_release);
}

/* Sleeps for a moment and returns true, until two seconds have passed since the first call with
 * this `*deadline`, which starts as 0. Every wait in the shim ends: losing rows is better than
 * hanging the host. */
bool keep_waiting(uint64_t *deadline);

/* False where the wait ran out. */
static inline bool lock_take(Lock *lock) {
    for (uint64_t deadline = 0; !lock_try(lock);) {
        if (!keep_waiting(&deadline)) {
            return false;
        }
    }
    return true;
}

#endif
