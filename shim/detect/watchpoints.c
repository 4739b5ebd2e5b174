#include "shim/detect/watchpoints.h"

#include "core/base/directory.h"
#include "shim/host/descriptors.h"
#include "shim/host/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A program may print as it goes. This part of a result could be the result. */
enum { TELLING_ONE_IN = 16 };

static bool open_event(Event *event, struct perf_event_attr attributes, pid_t thread, int leader) {
    attributes.size = sizeof attributes;
    attributes.exclude_hv = true;
    long descriptor =
        syscall(SYS_perf_event_open, &attributes, thread, -1, leader, PERF_FLAG_FD_CLOEXEC);
    if (descriptor < 0 && errno == EACCES) {
        attributes.exclude_kernel = true;
        descriptor =
            syscall(SYS_perf_event_open, &attributes, thread, -1, leader, PERF_FLAG_FD_CLOEXEC);
    }
    *event = (Event){move_out_of_the_way((int)descriptor), 0};
    return descriptor >= 0 && ioctl(event->descriptor, PERF_EVENT_IOC_ID, &event->id) == 0;
}

static bool is_still_ours(const Event *event) {
    uint64_t id = 0;
    return event->id != 0 && ioctl(event->descriptor, PERF_EVENT_IOC_ID, &id) == 0 &&
           id == event->id;
}

/* UINT64_MAX where the host has closed it. */
static uint64_t count_of(const Event *event) {
    uint64_t count = 0;
    return is_still_ours(event) && read(event->descriptor, &count, sizeof count) == sizeof count
               ? count
               : UINT64_MAX;
}

static void close_event(const Event *event) {
    if (is_still_ours(event)) {
        close(event->descriptor);
    }
}

static struct perf_event_attr breakpoint(const char *address, size_t size, uint32_t type) {
    bool leads = type == HW_BREAKPOINT_RW;
    return (struct perf_event_attr){.type = PERF_TYPE_BREAKPOINT,
                                    .bp_type = type,
                                    .bp_addr = (uintptr_t)address,
                                    .bp_len = size,
                                    .sample_period = leads,
                                    .disabled = leads};
}

/* Each access costs a trap, so the event stops after one, and its group with it. */
static bool start_for_one(const Event *event) {
    return ioctl(event->descriptor, PERF_EVENT_IOC_REFRESH, 1) == 0;
}

/* x86 has no watchpoint for reads alone. The first access was one if it was no write. */
static bool watch_own_thread(WatchedElement *element, size_t size) {
    return open_event(&element->accesses, breakpoint(element->address, size, HW_BREAKPOINT_RW), 0,
                      -1) &&
           open_event(&element->writes, breakpoint(element->address, size, HW_BREAKPOINT_W), 0,
                      element->accesses.descriptor) &&
           start_for_one(&element->accesses);
}

static bool watch_other_thread(Watchpoints *watch, pid_t thread, size_t size) {
    bool watched = watch->other_count < MOST_OTHER_THREADS;
    size_t index = watch->other_count;
    watch->other_count += watched;
    for (size_t i = 0; i < WATCHED_ELEMENTS && watched; i++) {
        WatchedElement *element = &watch->elements[i];
        watched = open_event(&element->others[index],
                             breakpoint(element->address, size, HW_BREAKPOINT_RW), thread, -1) &&
                  start_for_one(&element->others[index]);
    }
    return watched;
}

static bool watch_other_threads(Watchpoints *watch, size_t size) {
    Directory threads = {.descriptor = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    if (threads.descriptor < 0) {
        return false;
    }
    bool watched = true;
    pid_t self = (pid_t)syscall(SYS_gettid);
    for (const char *name; watched && (name = directory_next(&threads));) {
        pid_t thread = (pid_t)strtol(name, NULL, 10);
        watched = thread <= 0 || thread == self || watch_other_thread(watch, thread, size);
    }
    close(threads.descriptor);
    return watched;
}

static bool read_file(const char *path, void *bytes, size_t count, off_t offset) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool is_read = file >= 0 && pread(file, bytes, count, offset) > 0;
    if (file >= 0) {
        close(file);
    }
    return is_read;
}

/* What the process has given the kernel to write; UINT64_MAX where unknown. */
static uint64_t written_bytes(void) {
    char text[256] = "";
    const char *figure =
        read_file("/proc/self/io", text, sizeof text - 1, 0) ? strstr(text, "wchar:") : NULL;
    return figure ? strtoull(figure + strlen("wchar:"), NULL, 10) : UINT64_MAX;
}

/* With a file, or with another process. */
static bool may_be_shared(const char *address) {
    enum { SHARED_BIT = 61 };
    uint64_t page = 0;
    off_t offset = (off_t)((uintptr_t)address / (uintptr_t)getpagesize() * sizeof page);
    return !read_file("/proc/self/pagemap", &page, sizeof page, offset) || page >> SHARED_BIT & 1;
}

/* Opened in this order and read in the other, the second exceeds the first only by a descendant. */
static bool count_time(Watchpoints *watch) {
    struct perf_event_attr clock = {.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_TASK_CLOCK};
    bool counts = open_event(&watch->own_time, clock, 0, -1);
    clock.inherit = true;
    return counts && open_event(&watch->family_time, clock, 0, -1);
}

bool watchpoints_arm(Watchpoints *watch, const char *const addresses[WATCHED_ELEMENTS], size_t size,
                     uint64_t result_bytes) {
    for (size_t i = 0; i < WATCHED_ELEMENTS; i++) {
        watch->elements[i].address = addresses[i];
        if (!watch_own_thread(&watch->elements[i], size)) {
            int cause = errno;
            watchpoints_disarm(watch);
            errno = cause;
            return false;
        }
    }
    watch->written_bytes = written_bytes();
    watch->telling_bytes = result_bytes / TELLING_ONE_IN;
    /* Other ranks fetch large messages themselves. */
    watch->has_blind_spot = settings.launch.rank[0] || may_be_shared(addresses[0]) ||
                            watch->written_bytes == UINT64_MAX ||
                            !watch_other_threads(watch, size) || !count_time(watch);
    return true;
}

static bool may_have_been_read_elsewhere(const Watchpoints *watch, const WatchedElement *element) {
    if (watch->has_blind_spot || written_bytes() - watch->written_bytes >= watch->telling_bytes) {
        return true;
    }
    for (size_t i = 0; i < watch->other_count; i++) {
        if (count_of(&element->others[i]) > 0) {
            return true;
        }
    }
    uint64_t family_ns = count_of(&watch->family_time);
    return family_ns > count_of(&watch->own_time);
}

bool watchpoints_fate(const Watchpoints *watch, size_t element, bool is_doomed, Fate *fate) {
    const WatchedElement *watched = &watch->elements[element];
    uint64_t accesses = count_of(&watched->accesses);
    uint64_t writes = count_of(&watched->writes);
    if (accesses == UINT64_MAX || writes == UINT64_MAX) {
        *fate = FATE_UNKNOWN;
    } else if (accesses > writes) {
        *fate = FATE_READ;
    } else {
        *fate = may_have_been_read_elsewhere(watch, watched) ? FATE_UNKNOWN : FATE_UNREAD;
    }
    return accesses > 0 || is_doomed || *fate == FATE_UNKNOWN;
}

void watchpoints_disarm(Watchpoints *watch) {
    for (WatchedElement *element = watch->elements; element < watch->elements + WATCHED_ELEMENTS;
         element++) {
        close_event(&element->writes);
        close_event(&element->accesses);
        for (size_t i = 0; i < watch->other_count; i++) {
            close_event(&element->others[i]);
        }
    }
    close_event(&watch->own_time);
    close_event(&watch->family_time);
    memset(watch, 0, sizeof *watch);
}
