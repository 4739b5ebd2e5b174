#include "shim/host/thread_time.h"

#include "core/base/clock.h"

#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

ThreadTime thread_time(void) {
    ThreadTime time = {.running_ns = read_clock(CLOCK_THREAD_CPUTIME_ID)};
    char figures[64] = "";
    long file = syscall(SYS_openat, AT_FDCWD, "/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        syscall(SYS_pread64, file, figures, sizeof figures - 1, 0L);
        syscall(SYS_close, file);
    }
    /* The delay is the second figure. */
    const char *digit = strchr(figures, ' ');
    while (digit && *++digit >= '0' && *digit <= '9') {
        time.delayed_ns = 10 * time.delayed_ns + (uint64_t)(*digit - '0');
    }
    return time;
}
