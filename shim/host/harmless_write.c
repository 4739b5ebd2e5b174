#include "shim/host/harmless_write.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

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
