#include "shim/host/signals.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

/* No others: a collector that stops the world by a signal would wait for us, and we for a lock. */
static const uint64_t DEFERRED = 1U << (SIGALRM - 1) | 1U << (SIGVTALRM - 1) | 1U << (SIGPROF - 1) |
                                 1U << (SIGINT - 1) | 1U << (SIGTERM - 1) | 1U << (SIGHUP - 1) |
                                 1U << (SIGQUIT - 1) | 1U << (SIGCHLD - 1);

uint64_t signals_defer(void) {
    uint64_t blocked = DEFERRED;
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &DEFERRED, &blocked, sizeof blocked);
    return DEFERRED & ~blocked;
}

void signals_allow(uint64_t deferred) {
    if (deferred) {
        syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &deferred, NULL, sizeof deferred);
    }
}
