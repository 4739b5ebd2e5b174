#include "shim/host/slow_path.h"

#include "shim/host/lock.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_int slow_threads;
static atomic_int forking_threads;
static _Thread_local int depth __attribute__((tls_model("initial-exec")));

/* No others: a collector that stops the world by a signal would wait for us, and we for a lock. */
static const uint64_t DEFERRED_SIGNALS = 1U << (SIGALRM - 1) | 1U << (SIGVTALRM - 1) |
                                         1U << (SIGPROF - 1) | 1U << (SIGINT - 1) |
                                         1U << (SIGTERM - 1);

SlowPath slow_path_enter(void) {
    SlowPath slow_path = {.floats = float_state_hold()};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &slow_path.cancellation);
    if (depth == 0) {
        syscall(SYS_rt_sigprocmask, SIG_BLOCK, &DEFERRED_SIGNALS, &slow_path.blocked_signals,
                sizeof DEFERRED_SIGNALS);
        slow_threads++;
        for (uint64_t deadline = 0; forking_threads > 0;) {
            slow_threads--;
            bool patient = keep_waiting(&deadline);
            slow_threads++;
            if (!patient) {
                break;
            }
        }
    }
    depth++;
    return slow_path;
}

void slow_path_leave(SlowPath slow_path) {
    bool is_outermost = --depth == 0;
    if (is_outermost) {
        slow_threads--;
    }
    pthread_setcancelstate(slow_path.cancellation, NULL);
    float_state_release(slow_path.floats);
    if (is_outermost) {
        uint64_t ours = DEFERRED_SIGNALS & ~slow_path.blocked_signals;
        syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &ours, NULL, sizeof ours);
    }
}

void slow_path_before_fork(void) {
    int host_errno = errno;
    forking_threads++;
    for (uint64_t deadline = 0; slow_threads > (depth > 0) && keep_waiting(&deadline);) {
    }
    errno = host_errno;
}

void slow_path_after_fork(bool in_child) {
    if (in_child) {
        slow_threads = depth > 0;
        forking_threads = 0;
    } else {
        forking_threads--;
    }
}
