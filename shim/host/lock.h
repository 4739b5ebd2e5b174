/* A lock that a signal handler may try, and that is no cancellation point. */
#ifndef OPSCOPE_SHIM_HOST_LOCK_H
#define OPSCOPE_SHIM_HOST_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* A zeroed one is free. */
typedef struct {
    _Atomic(void *) holder;
} Lock;

static inline bool lock_try(Lock *lock) {
    void *none = NULL;
    return atomic_compare_exchange_strong_explicit(&lock->holder, &none, __builtin_thread_pointer(),
                                                   memory_order_acquire, memory_order_relaxed);
}

static inline void lock_release(Lock *lock) {
    atomic_store_explicit(&lock->holder, NULL, memory_order_release);
}

/* As when a signal handler has interrupted this thread, or has left by siglongjmp. */
static inline bool lock_is_mine(Lock *lock) {
    return atomic_load_explicit(&lock->holder, memory_order_relaxed) == __builtin_thread_pointer();
}

/* Sleeps for a moment and returns true, for about two seconds in all; `*waits` starts as 0. Every
 * wait in the shim ends: losing rows is better than hanging the host. It counts sleeps and reads no
 * clock, since a clock runs on while the whole process is stopped. */
bool keep_waiting(unsigned *waits);

/* False where the wait ran out, or could never end. */
static inline bool lock_take(Lock *lock) {
    for (unsigned waits = 0; !lock_try(lock);) {
        if (lock_is_mine(lock) || !keep_waiting(&waits)) {
            return false;
        }
    }
    return true;
}

#endif
