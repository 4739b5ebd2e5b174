/* What each thread records with. */
#ifndef OPSCOPE_SHIM_RECORD_THREAD_H
#define OPSCOPE_SHIM_RECORD_THREAD_H

#include "shim/cache/ledger.h"
#include "shim/detect/watchpoints.h"
#include "shim/record/call_rates.h"
#include "shim/record/habit_table.h"
#include "shim/record/interludes.h"
#include "shim/record/sites.h"

/* The result that a thread is watching. */
typedef struct {
    const TraceSite *site; /* NULL for none */
    WatchPlace places[WATCHED_ELEMENTS];
    unsigned waited_calls;
    bool has_worked;
    Watchpoints points;
} Watch;

/* It lasts as long as its Process: when its thread ends, the next new one takes it over. */
typedef struct Thread {
    struct Thread *next;
    atomic_bool in_use;
    const VectorPath *vectors;
    uint64_t sequence; /* calls that did work */
    uint64_t sketched_calls;
    uint64_t clock_ns; /* what reading the clock adds to a time, which shows in a tiny call */
    ThreadSites sites;
    Budget budget;
    Habits habits;
    Interludes interludes;
    CallRates rates;
    LargeFactors large_factors;
    History history;
    Flow flow;
    Watch watch;
    Ledgers ledgers;
    Text detail; /* of its latest row */
    Recorder recorder;
} Thread;

static inline uint64_t without_clock(const Thread *thread, uint64_t ns) {
    return ns - (ns / 2 < thread->clock_ns ? ns / 2 : thread->clock_ns);
}

void threads_start(void);

/* One that is in use, and records into the table's output. NULL when memory runs out. */
Thread *thread_new(SiteTable *table, uint64_t earlier_workers);

/* For a thread that is `busy` as it calls the shim. True where a signal handler has interrupted the
 * shim. Otherwise one has left it by siglongjmp, and the thread starts afresh. */
bool thread_is_interrupted(Caller caller);

/* Lets another thread take the calling one's state over, or its Process free it. */
void thread_detach(void);

void thread_free(Thread *thread);

void thread_stop_watching(Thread *thread);

void thread_set_label(const char *label);

#endif
