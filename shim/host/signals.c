#include "shim/host/signals.h"

#include "shim/host/this_thread.h"

#include <signal.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

/* No others: a collector that stops the world by a signal would wait for us, and we for a lock. */
static const uint64_t DEFERRED = 1U << (SIGALRM - 1) | 1U << (SIGVTALRM - 1) | 1U << (SIGPROF - 1) |
                                 1U << (SIGINT - 1) | 1U << (SIGTERM - 1) | 1U << (SIGHUP - 1) |
                                 1U << (SIGQUIT - 1) | 1U << (SIGCHLD - 1);

static const uint64_t OUTERMOST = (uint64_t)1 << 63;

/* Naming a site allocates hundreds of times, and each would be two system calls. */
uint64_t signals_defer(void) {
    if (this_thread.is_deferring) {
        return 0;
    }
    uint64_t blocked = DEFERRED;
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &DEFERRED, &blocked, sizeof blocked);
    this_thread.is_deferring = true;
    return OUTERMOST | (DEFERRED & ~blocked);
}

void signals_allow(uint64_t deferred) {
    this_thread.is_deferring &= !(deferred & OUTERMOST);
    deferred &= DEFERRED;
    if (deferred) {
        syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &deferred, NULL, sizeof deferred);
    }
}

void signals_after_jump(void) {
    this_thread.is_deferring = false;
}
