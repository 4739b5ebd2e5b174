#include "shim/host/thread_time.h"

#include "core/base/clock.h"
#include "core/base/directory.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct {
    uint64_t first, second;
} Figures;

/* The first two numbers of a file, without their decimal points. */
static Figures read_figures(int folder, const char *path) {
    char text[64] = "";
    long file = syscall(SYS_openat, folder, path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        syscall(SYS_pread64, file, text, sizeof text - 1, 0L);
        syscall(SYS_close, file);
    }
    uint64_t figures[2] = {0};
    size_t count = 0;
    for (const char *at = text; *at && count < 2; at++) {
        if (*at >= '0' && *at <= '9') {
            figures[count] = 10 * figures[count] + (uint64_t)(*at - '0');
        }
        count += *at == ' ';
    }
    return (Figures){figures[0], figures[1]};
}

ClockDetail thread_time(void) {
    return (ClockDetail){.running_ns = read_clock(CLOCK_THREAD_CPUTIME_ID),
                         .delayed_ns =
                             read_figures(AT_FDCWD, "/proc/thread-self/schedstat").second};
}

void add_process_time(ClockDetail *time) {
    Directory tasks = {.descriptor = (int)syscall(SYS_openat, AT_FDCWD, "/proc/self/task",
                                                  O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    for (const char *name; (name = directory_next(&tasks));) {
        char path[sizeof(Digits) + sizeof "/schedstat"];
        if (name[0] != '.' && strlen(name) < sizeof(Digits)) {
            stpcpy(stpcpy(path, name), "/schedstat");
            time->all_delayed_ns += read_figures(tasks.descriptor, path).second;
            time->threads++;
        }
    }
    if (tasks.descriptor >= 0) {
        syscall(SYS_close, tasks.descriptor);
    }
    time->all_running_ns = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    const uint64_t hundredth = 10 * (uint64_t)NS_PER_MS;
    time->idle_ns = read_figures(AT_FDCWD, "/proc/uptime").second * hundredth;
}
