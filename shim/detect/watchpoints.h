/* Is an element of a result read before it is overwritten? The processor's watchpoints tell,
 * through counters that raise no signal. The caller is on a slow path. */
#ifndef OPSCOPE_SHIM_DETECT_WATCHPOINTS_H
#define OPSCOPE_SHIM_DETECT_WATCHPOINTS_H

#include "core/trace/watch.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A thread has four watchpoints, and an element takes two. */
enum { WATCHED_ELEMENTS = 2, MOST_OTHER_THREADS = 32 };

typedef struct {
    int descriptor;
    uint64_t id; /* tells it from a descriptor that the host has reused; 0 for none */
} Event;

typedef struct {
    const char *address;
    Event accesses, writes; /* both stop at the first access */
    Event others[MOST_OTHER_THREADS];
} WatchedElement;

/* Zeroed while nothing is watched. */
typedef struct {
    WatchedElement elements[WATCHED_ELEMENTS];
    size_t other_count;
    Event own_time, family_time; /* the second counts new threads and children too */
    uint64_t written_bytes, telling_bytes;
    bool has_blind_spot;
} Watchpoints;

/* For elements of `size` bytes, in a result of `result_bytes`. False with errno set. */
bool watchpoints_arm(Watchpoints *watch, const char *const addresses[WATCHED_ELEMENTS], size_t size,
                     uint64_t result_bytes);

/* False while nothing has happened to it. With `is_doomed` it is about to be overwritten. */
bool watchpoints_fate(const Watchpoints *watch, size_t element, bool is_doomed, Fate *fate);

/* Also in a forked child, for its copy. */
void watchpoints_disarm(Watchpoints *watch);

#endif
