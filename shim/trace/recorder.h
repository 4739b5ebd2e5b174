/* A thread's rows on their way to the trace. They leave in blocks of whole rows. */
#ifndef OPSCOPE_SHIM_TRACE_RECORDER_H
#define OPSCOPE_SHIM_TRACE_RECORDER_H

#include "shim/trace/output.h"

enum { BLOCK_BYTES = 64 << 10, COUNTER_SLOTS = 1024, MOST_COUNTERS = COUNTER_SLOTS * 3 / 4 };

/* A site as the trace names it. */
typedef struct {
    uint64_t id;
    size_t name_length;
    char name[];
} TraceSite;

/* Calls of one site and shape that were only counted. Their thread adds to it without the lock,
 * whose fence would cost as much as a tiny product. */
typedef struct {
    const TraceSite *site; /* NULL for a free slot */
    RowKind kind; /* ROW_COUNT, or ROW_SERVED for served calls and the time that they saved */
    Shape shape;
    uint64_t flops; /* of each */
    _Atomic(uint64_t) calls, ns;
    uint64_t written_calls, written_ns;
} Counter;

/* Starts zeroed but for `output` and `thread`. Only its own thread adds to it; the lock is for the
 * rare moments when another flushes it, as a thread starts or the process ends. */
typedef struct {
    Lock lock;
    Output *output;
    uint64_t thread;
    uint64_t calls;    /* in all its rows */
    uint64_t block;    /* how many have been written */
    uint64_t flush_at; /* by the coarse clock */
    uint64_t clock_at; /* likewise */
    size_t length;
    size_t counter_count;
    uint16_t used_counters[MOST_COUNTERS];
    Counter counters[COUNTER_SLOTS];
    char bytes[BLOCK_BYTES];
} Recorder;

/* Takes the lock if it needs it, and flushes when that is due. `latest` remembers the counter
 * that the site used last, and starts as NULL. */
void recorder_count(Recorder *recorder, const TraceSite *site, Counter **latest, RowKind kind,
                    const Shape *shape, uint64_t flops, uint64_t ns);

/* False, with the loss reported, where the lock cannot be had. The functions below need it. */
bool recorder_lock(Recorder *recorder);

/* Flushes first if that is due, so that a killed program loses only its last moments. */
void recorder_unlock(Recorder *recorder);

/* After this, adding the row starts no new block. */
void recorder_make_room(Recorder *recorder, const TraceSite *site, TraceRow *row);

/* Fills in the row's process, thread and site. */
void recorder_add_row(Recorder *recorder, const TraceSite *site, TraceRow *row);

/* Safe in a signal handler, as is the next. */
void recorder_flush(Recorder *recorder);

/* Flushes, with a row on how the thread has spent its time. Only for its own thread. */
void recorder_flush_with_clock(Recorder *recorder);

#endif
