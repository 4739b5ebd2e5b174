/* The rows that a process has not yet written to its trace. It keeps them in a mapped file beside
 * that, where the miner finds them while it is idle, and after it has been killed. */
#ifndef OPSCOPE_CORE_FILES_LIVE_FILE_H
#define OPSCOPE_CORE_FILES_LIVE_FILE_H

#include "core/files/trace_name.h"
#include "core/trace/trace.h"

#include <stdatomic.h>

enum { BLOCK_BYTES = 64 << 10, MOST_COUNTERS = 1536, COUNTER_NAME_BYTES = 72 << 10 };

typedef enum {
    COUNTER_CALLS,
    COUNTER_SIZE_CLASS, /* calls of several shapes; its key has only a number for them */
    COUNTER_SERVED,     /* calls that had the Service in its key, and the time that they saved */
    COUNTER_TIMED,      /* calls of a routine that is only timed, by size class; then by Walk */
    COUNTER_KIND_COUNT = COUNTER_TIMED + WALK_COUNT
} CounterKind;

typedef struct {
    Shape shape;
    uint32_t site; /* its id; 0 for a free counter */
    uint32_t kind;
} CounterKey;

/* Calls of one site and shape that were only counted. */
typedef struct {
    CounterKey key;
    _Atomic(uint64_t) calls, flops, ns;
    uint64_t written_calls, written_flops, written_ns;
    uint32_t name_at, name_length;
    _Atomic(uint32_t) least[SHAPE_SIDES], most[SHAPE_SIDES]; /* of a size class */
} Counter;

/* There is one writer, and an atomic addition's fence would cost as much as a tiny product. */
static inline void add_alone(_Atomic(uint64_t) *sum, uint64_t amount) {
    atomic_store_explicit(sum, atomic_load_explicit(sum, memory_order_relaxed) + amount,
                          memory_order_relaxed);
}

/* From one class to the next, the work grows fourfold. */
static inline uint64_t size_class_of(uint64_t work) {
    return 1 + (uint64_t)__builtin_clzll(work) / 2;
}

static inline bool counts_size_class(const CounterKey *key) {
    return key->kind == COUNTER_SIZE_CLASS || key->kind >= COUNTER_TIMED;
}

/* Before its call is added. */
static inline void counter_take_in(Counter *counter, Shape shape) {
    for (size_t i = 0; i < SHAPE_SIDES; i++) {
        uint64_t side = *shape_side(&shape, i);
        uint32_t own = side < UINT32_MAX ? (uint32_t)side : UINT32_MAX;
        if (own < counter->least[i] || counter->calls == 0) {
            counter->least[i] = own;
        }
        if (own > counter->most[i]) {
            counter->most[i] = own;
        }
    }
}

static inline void counter_add(Counter *counter, uint64_t flops, uint64_t ns) {
    add_alone(&counter->ns, ns);
    add_alone(&counter->flops, flops);
    add_alone(&counter->calls, 1);
}

/* What a reader takes first. Each field changes only after what it speaks of. */
typedef struct {
    _Atomic(uint64_t) block;   /* counts those that have been written */
    _Atomic(uint64_t) sent_at; /* while one is being written: the trace's length before; else 0 */
    _Atomic(uint64_t) length;  /* of the whole rows in `bytes` */
    _Atomic(uint64_t) counter_count;
    uint64_t thread;
    atomic_bool is_in_call;
} BufferState;

/* A thread's. */
typedef struct {
    BufferState state;
    Counter counters[MOST_COUNTERS];
    char names[COUNTER_NAME_BYTES];
    char bytes[BLOCK_BYTES];
} RowBuffer;

/* A program may end its own workers by SIGTERM once it has their results. */
typedef enum { WORKER_RUNNING, WORKER_BEING_STOPPED, WORKER_STOPPED } WorkerState;

/* Each part starts at a multiple of any page size: the header, then the buffers. */
enum {
    LIVE_HEADER_BYTES = 64 << 10,
    LIVE_BUFFER_BYTES = (sizeof(RowBuffer) / LIVE_HEADER_BYTES + 1) * LIVE_HEADER_BYTES,
    LIVE_LAYOUT = 0x6f700003, /* changes with these structs and with the trace's columns */
};

typedef struct {
    _Atomic(uint32_t) worker_state;
    atomic_bool is_writing;
    atomic_bool lacks_calls; /* even with what the buffers hold */
    uint32_t layout;
    uint64_t process;                      /* its number in the trace */
    uint64_t row_at, row_length, row_hash; /* its process row, which ties it to that very trace */
    uint64_t run, program; /* a run's first process is no worker: its program is 0 */
    uint64_t pid, pid_space;
} LiveHeader;

/* Turns a trace's path into that of the hidden folder beside it, and not beside a link to it. That
 * has a file for each process, named by its pid. Safe in a signal handler. */
void turn_into_live_folder(Path *path);

/* Equal where a pid means the same process. */
uint64_t own_pid_space(void);

enum { COUNTER_DETAIL_BYTES = 128 };

/* The row for what is not yet written of a counter, which then counts as written. False where
 * there is nothing. The row borrows from the buffer and `detail`, and lacks its process. */
bool take_counter_row(RowBuffer *buffer, Counter *counter, char detail[COUNTER_DETAIL_BYTES],
                      TraceRow *row);

#endif
