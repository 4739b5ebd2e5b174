/* What the rows on a thread's time say in their `detail` cells. All times are in ns. */
#ifndef OPSCOPE_CORE_TRACE_TIME_DETAIL_H
#define OPSCOPE_CORE_TRACE_TIME_DETAIL_H

#include "core/trace/number_pairs.h"

/* A `clock` row. Its times are since the thread or process started. */
typedef struct {
    uint64_t running_ns;
    uint64_t delayed_ns; /* ready to run, with no processor free */
    /* Now and then, of the whole process; else 0. The delay is its living threads'. */
    uint64_t threads, all_running_ns, all_delayed_ns;
    uint64_t idle_ns; /* of all the machine's processors, since it was started */
} ClockDetail;

extern const NumberKey CLOCK_KEYS[];

/* A `between` row: time outside calls, before those of the row's site. */
typedef struct {
    uint64_t after; /* the id of the site before; 0 for the thread's start */
    uint64_t ns;
    uint64_t brief_ns, brief_calls; /* of that time, what lay between calls in quick succession */
} Interlude;

extern const NumberKey INTERLUDE_KEYS[];

enum { TIME_DETAIL_BYTES = 256 };

#endif
