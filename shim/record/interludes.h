/* Between which of its calls does a thread spend the rest of its time?
 *
 * Reading the clock around each call would cost too much. So the coarse clock's ticks are samples:
 * where one falls between two calls, they get all the time outside calls since the previous one. */
#ifndef OPSCOPE_SHIM_RECORD_INTERLUDES_H
#define OPSCOPE_SHIM_RECORD_INTERLUDES_H

#include "core/base/clock.h"
#include "core/trace/time_detail.h"
#include "shim/record/sites.h"

enum { MOST_INTERLUDES = 128 };

/* A thread's. */
typedef struct {
    uint64_t tick;        /* the coarse clock's latest reading */
    uint64_t latest_site; /* its id; 0 before the first call */
    uint64_t call_ns;     /* the time of all its calls */
    struct {
        uint64_t calls;
        uint64_t opened_at; /* by clock_ns */
        uint64_t call_ns;   /* at that time */
    } window;               /* since the latest sample */
    uint64_t write_at;      /* by the coarse clock */
    size_t count;
    struct {
        uint64_t site;
        Interlude time;
    } unwritten[MOST_INTERLUDES]; /* under the recorder's lock, as the count is */
} Interludes;

/* For a thread that has taken the state over. It has run since `started`, by clock_ns. */
void interludes_start(Interludes *interludes, uint64_t started);

static inline bool interludes_are_due(const Interludes *interludes) {
    return coarse_clock_ns() != interludes->tick;
}

/* Before a call. It may take the recorder's lock. */
void interludes_arrive(Interludes *interludes, Recorder *recorder, const ThreadSite *site);

/* After a call of this length. A tick that has fallen into a long one is no sample. */
static inline void interludes_leave(Interludes *interludes, const ThreadSite *site, uint64_t ns) {
    enum { LONG_CALL_NS = 16000 };
    interludes->call_ns += ns;
    interludes->latest_site = site->flow.id;
    interludes->window.calls++;
    if (ns >= LONG_CALL_NS) {
        interludes->tick = coarse_clock_ns();
    }
}

/* Adds its rows, and for the calling thread the time since its last call. The caller has the
 * recorder's lock. Safe in a signal handler. */
void interludes_finish(Interludes *interludes, Recorder *recorder, bool is_own);

#endif
