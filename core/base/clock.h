#ifndef OPSCOPE_CORE_BASE_CLOCK_H
#define OPSCOPE_CORE_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

enum { NS_PER_MS = 1000000 };

static inline uint64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000 * NS_PER_MS + (uint64_t)now.tv_nsec;
}

static inline uint64_t clock_ns(void) {
    return read_clock(CLOCK_MONOTONIC);
}

/* Since 1970: the one clock that processes and hosts share. */
static inline uint64_t calendar_ns(void) {
    return read_clock(CLOCK_REALTIME);
}

/* Up to 10 ms behind, and several times cheaper. */
static inline uint64_t coarse_clock_ns(void) {
    return read_clock(CLOCK_MONOTONIC_COARSE);
}

#endif
