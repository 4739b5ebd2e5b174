/* Recording a call of a routine that is only timed. */
#ifndef OPSCOPE_SHIM_RECORD_TIMING_H
#define OPSCOPE_SHIM_RECORD_TIMING_H

#include "shim/blas/timed_arguments.h"
#include "shim/record/thread.h"

typedef struct {
    ThreadSite *site;
    Shape shape;
    Walk walk;
    bool is_timed;    /* or else it counts as the latest of its site and size */
    uint64_t start;   /* by clock_ns, for the caller to set */
    uint64_t call_ns; /* the thread's, before it */
} Timing;

Timing timing_before(Thread *thread, ThreadSite *site, Routine routine, const TimedSizes *sizes);

/* The time of recorded calls inside it is theirs alone. */
void timing_after(Thread *thread, const Timing *timing, uint64_t end);

#endif
