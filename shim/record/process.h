/* The life of a recorded process: load, first call, fork, exec and exit. */
#ifndef OPSCOPE_SHIM_RECORD_PROCESS_H
#define OPSCOPE_SHIM_RECORD_PROCESS_H

#include "shim/record/thread.h"

/* Made at the first BLAS call. A forked child leaves its parent's behind, unread, and makes its
 * own: other threads may have been changing it. */
typedef struct Process {
    pid_t pid;
    Output output;
    SiteTable sites;
    _Atomic(Thread *) threads;
    _Atomic(uint64_t) thread_count;
    Lock facts_lock;
    Map written_facts;
    atomic_bool lost_calls;
    uint64_t announced_calls;
} Process;

/* Does the work of loading, once. A host's constructor may call BLAS before ours has run. */
void process_load(void);

/* The process's recording, begun if need be; NULL without memory. The caller is sheltered. */
Process *process_start(void);

/* Writes out every thread's rows and the end marker, at an exit or exec. Does nothing in a vfork
 * child. Safe in a signal handler. */
void process_finish(void);

/* After an exec that failed. */
void process_resume(void);

/* Nothing will flush a call made after the exit handler, so it finishes again. */
static inline void process_after_call(void) {
    if (this_thread.ending) {
        process_finish();
    }
}

/* These write each distinct row once. */
void process_note(const char *sentence);
void process_note_library(const void *function);

/* Warns once, and keeps the end marker out of the trace. */
void process_lose_calls(const char *cause);

#endif
