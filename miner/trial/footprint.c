#include "miner/trial/footprint.h"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

/* The kernel counts no blocks for a folder that lies in memory. */
FootprintWatch footprint_begin(void) {
    FootprintWatch watch = {.folder_events = inotify_init1(IN_CLOEXEC)};
    inotify_add_watch(watch.folder_events, ".", IN_CREATE | IN_MODIFY | IN_DELETE | IN_MOVE);
    getrusage(RUSAGE_CHILDREN, &watch.before);
    return watch;
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

Footprint footprint_end(const FootprintWatch *watch) {
    struct rusage after;
    getrusage(RUSAGE_CHILDREN, &after);
    bool has_events = watch->folder_events < 0 ||
                      poll(&(struct pollfd){watch->folder_events, POLLIN, 0}, 1, 0) != 0;
    close(watch->folder_events);
    return (Footprint){seconds_of(after.ru_stime) - seconds_of(watch->before.ru_stime),
                       (double)(after.ru_minflt - watch->before.ru_minflt),
                       has_events || after.ru_oublock > watch->before.ru_oublock};
}
