#include "shim/host/shelter.h"

#include "shim/host/lock.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_int sheltered_threads;
static atomic_int forking_threads;
static _Thread_local int depth __attribute__((tls_model("initial-exec")));

Shelter shelter_enter(void) {
    Shelter shelter = {.floats = float_state_hold()};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &shelter.cancellation);
    if (depth++ == 0) {
        sheltered_threads++;
        for (uint64_t deadline = 0; forking_threads > 0;) {
            sheltered_threads--;
            bool patient = keep_waiting(&deadline);
            sheltered_threads++;
            if (!patient) {
                break;
            }
        }
    }
    return shelter;
}

void shelter_leave(Shelter shelter) {
    if (--depth == 0) {
        sheltered_threads--;
    }
    pthread_setcancelstate(shelter.cancellation, NULL);
    float_state_release(shelter.floats);
}

void shelter_before_fork(void) {
    int host_errno = errno;
    forking_threads++;
    for (uint64_t deadline = 0; sheltered_threads > (depth > 0) && keep_waiting(&deadline);) {
    }
    errno = host_errno;
}

void shelter_after_fork(bool in_child) {
    if (in_child) {
        sheltered_threads = depth > 0;
        forking_threads = 0;
    } else {
        forking_threads--;
    }
}

ssize_t write_harmlessly(int descriptor, const void *bytes, size_t count) {
    sigset_t fatal;
    sigset_t host_mask;
    sigset_t already_pending;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &host_mask);
    sigpending(&already_pending);
    ssize_t written;
    do {
        written = syscall(SYS_write, descriptor, bytes, count);
    } while (written < 0 && errno == EINTR);
    int cause = errno;
    int raised = cause == EPIPE ? SIGPIPE : SIGXFSZ;
    if (written < 0 && (cause == EPIPE || cause == EFBIG) &&
        !sigismember(&already_pending, raised)) {
        sigemptyset(&fatal);
        sigaddset(&fatal, raised);
        syscall(SYS_rt_sigtimedwait, &fatal, NULL, &(struct timespec){0}, _NSIG / 8);
    }
    pthread_sigmask(SIG_SETMASK, &host_mask, NULL);
    errno = cause;
    return written;
}
