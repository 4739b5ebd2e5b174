/* What each thread records with. */
#ifndef OPSCOPE_SHIM_RECORD_THREAD_H
#define OPSCOPE_SHIM_RECORD_THREAD_H

#include "shim/trace/recorder.h"

/* Never freed: when its thread ends, the next new one takes it over. */
typedef struct Thread {
    struct Process *process;
    struct Thread *next;
    atomic_bool in_use;
    const VectorPath *vectors;
    uint64_t sequence; /* calls that did work */
    CallPoints points;
    ThreadSites sites;
    Schedule schedule;
    Witnesses witnesses;
    History history;
    Recorder recorder;
} Thread;

typedef struct {
    Thread *state;
    char *label;        /* NULL until the thread sets one */
    uint64_t label_key; /* 0 likewise */
    int detachments;    /* by its key destructor, as the thread ends */
    bool busy;          /* inside the shim's own code */
    bool ending;        /* it has closed the trace, as the process exits */
} ThisThread;

/* The other models may allocate, or call into the loader, on first use. */
extern _Thread_local ThisThread this_thread __attribute__((tls_model("initial-exec")));

void threads_start(void);

/* NULL when memory runs out. */
Thread *thread_attach(void);

static inline Thread *thread_current(void) {
    return this_thread.state ? this_thread.state : thread_attach();
}

const char *thread_label(void);

#endif
