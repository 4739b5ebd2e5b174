/* What a process records with: its trace, its sites and its threads. */
#ifndef OPSCOPE_SHIM_RECORD_PROCESS_H
#define OPSCOPE_SHIM_RECORD_PROCESS_H

#include "shim/record/thread.h"

typedef struct Process {
    struct Process *earlier; /* in a list of those that are no longer current */
    pid_t pid;
    uint64_t started; /* by clock_ns: it was loaded or forked, or its block began */
    Output output;
    SiteTable sites;
    _Atomic(Thread *) threads;
    _Atomic(uint64_t) thread_count;
    _Atomic(uint64_t) workers; /* its threads' states, and the processes forked before it */
    uint64_t announced_calls;
    bool was_interrupted; /* in the middle of a row, when it was finished */
} Process;

/* Opens the trace. NULL when memory runs out. The caller is on a slow path, as for the next. */
Process *process_new(uint64_t earlier_workers, uint64_t started);

/* Gives the calling thread a state, unless memory runs out. */
void process_attach_thread(Process *process);

/* Writes out every thread's rows and the end marker. Safe in a signal handler. */
void process_finish(Process *process);

/* In a forked child, for its copy of the parent's. */
void process_abandon(Process *process);

/* After an exec that failed. */
void process_resume(Process *process);

/* For one that is finished and retired. False, with nothing done, while a thread has a state in it.
 */
bool process_free(Process *process);

#endif
