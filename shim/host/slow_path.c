#include "shim/host/slow_path.h"

#include "shim/host/heap.h"
#include "shim/host/lock.h"
#include "shim/host/signals.h"
#include "shim/host/this_thread.h"

#include <errno.h>
#include <pthread.h>

static atomic_int slow_threads;
static atomic_int forking_threads;

SlowPath slow_path_enter(void) {
    SlowPath slow_path = {.floats = float_state_hold()};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &slow_path.cancellation);
    if (this_thread.slow_path_depth == 0) {
        slow_path.signals = signals_defer();
        slow_threads++;
        for (unsigned waits = 0; forking_threads > 0;) {
            slow_threads--;
            bool patient = keep_waiting(&waits);
            slow_threads++;
            if (!patient) {
                break;
            }
        }
    }
    this_thread.slow_path_depth++;
    return slow_path;
}

void slow_path_leave(SlowPath slow_path) {
    if (--this_thread.slow_path_depth == 0) {
        slow_threads--;
    }
    pthread_setcancelstate(slow_path.cancellation, NULL);
    float_state_release(slow_path.floats);
    signals_allow(slow_path.signals);
}

void slow_path_after_jump(void) {
    slow_threads -= this_thread.slow_path_depth > 0;
    this_thread.slow_path_depth = 0;
    signals_after_jump();
}

void slow_path_before_fork(void) {
    int host_errno = errno;
    forking_threads++;
    for (unsigned waits = 0;
         slow_threads > (this_thread.slow_path_depth > 0) && keep_waiting(&waits);) {
    }
    errno = host_errno;
}

void slow_path_after_fork(bool in_child) {
    if (in_child) {
        slow_threads = this_thread.slow_path_depth > 0;
        forking_threads = 0;
        heap_after_fork();
    } else {
        forking_threads--;
    }
}
