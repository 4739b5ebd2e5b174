/* A thread's rows on their way to the trace. They leave in blocks of whole rows. */
#ifndef OPSCOPE_SHIM_TRACE_RECORDER_H
#define OPSCOPE_SHIM_TRACE_RECORDER_H

#include "shim/trace/output.h"

enum { COUNTER_SLOTS = 4096 };

/* A site as the trace names it. */
typedef struct {
    uint64_t id;
    size_t name_length;
    char name[];
} TraceSite;

/* Only its own thread adds to it; the lock is for the rare moments when another flushes it, as a
 * thread starts or the process ends. */
typedef struct {
    Lock lock;
    Output *output;
    RowBuffer *buffer;
    uint64_t calls;            /* in all its rows */
    uint64_t flush_at;         /* by the coarse clock */
    uint64_t clock_at;         /* likewise */
    uint64_t clock_block;      /* that of its latest clock row */
    uint64_t flushed_counters; /* at the latest flush */
    uint64_t retirements;      /* of all its counters, to make room */
    uint64_t early_retirements;
    size_t name_bytes;
    uint16_t counter_slots[COUNTER_SLOTS]; /* a counter's index plus 1 */
} Recorder;

/* For a zeroed one, on a slow path. False when memory runs out. */
bool recorder_start(Recorder *recorder, Output *output);

/* A number, never 0, that changes with each block. */
static inline uint64_t recorder_block(const Recorder *recorder) {
    return atomic_load_explicit(&recorder->buffer->state.block, memory_order_relaxed) + 1;
}

/* Says whether a kill would now lose a call. */
static inline void recorder_mark_call(Recorder *recorder, bool is_under_way) {
    atomic_store_explicit(&recorder->buffer->state.is_in_call, is_under_way, memory_order_release);
}

/* Takes the lock if it needs it, and flushes when that is due. `latest` remembers the counter
 * that the site used last, and starts as NULL. */
void recorder_count(Recorder *recorder, const TraceSite *site, Counter **latest,
                    const CounterKey *key, Shape shape, uint64_t flops, uint64_t ns);

/* False, with the loss reported, where the lock cannot be had. The functions below need it. */
bool recorder_lock(Recorder *recorder);

/* Flushes first if that is due, so that the trace alone is never far behind. */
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
