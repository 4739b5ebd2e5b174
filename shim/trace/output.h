/* A process's end of the trace file, which the processes of a run append to together. */
#ifndef OPSCOPE_SHIM_TRACE_OUTPUT_H
#define OPSCOPE_SHIM_TRACE_OUTPUT_H

#include "core/base/map.h"
#include "core/files/trace_file.h"
#include "shim/host/lock.h"
#include "shim/trace/live.h"

#include <sys/types.h>

typedef struct {
    Lock lock;
    int descriptor;
    dev_t device; /* with the inode, tells our descriptor from one that the host has reused */
    ino_t inode;
    off_t length; /* of the file, after our latest write */
    pid_t owner;
    uint64_t process; /* its number in the trace */
    uint64_t origin;  /* when the run began, by clock_ns */
    char *path;
    const char *shown_path;
    const char *remark; /* for the closing line: what became of the file that was there */
    atomic_bool failed;
    uint64_t rows_of_calls;            /* written so far */
    _Atomic(uint64_t) process_time_at; /* when a clock row next speaks of all threads */
    bool has_first_row;
    bool closed;  /* the end marker is written, and other threads' rows must not follow it */
    bool dropped; /* some tried to */
    _Atomic(const char *) loss; /* why calls are missing; NULL while none are */
    Live live;
    Lock notes_lock;
    Map written_notes;
} Output;

/* Chooses the file and writes the process row. On failure, warns. After that, or where no
 * trace is wanted, writes do nothing. */
void output_open(Output *output);

static inline bool output_has_failed(const Output *output) {
    return atomic_load_explicit(&output->failed, memory_order_relaxed);
}

/* A reading of clock_ns, as the column `start` has it. */
static inline uint64_t output_time(const Output *output, uint64_t clock) {
    return clock - output->origin;
}

/* Appends a buffer's rows in one piece, and empties it. The first failure gives one warning and
 * ends the recording. The caller has deferred signals. */
void output_write_block(Output *output, RowBuffer *buffer);

/* These fill in the process. The first allocates; all else here is safe in a signal handler. */
void output_write_row(Output *output, const TraceRow *row);
void output_write_marker(Output *output, RowKind kind);

/* Warns once. The trace will end with the first cause, which must outlive the output. */
void output_lose_calls(Output *output, const char *cause);

/* Stops taking rows, after an end marker or the cause of a loss. */
void output_close(Output *output);

/* Takes rows again. False if any were dropped meanwhile. */
bool output_reopen(Output *output);

/* For one that is closed for good: gives up the file, while threads may still try to write. */
void output_retire(Output *output);

/* In a forked child, for its copy of the parent's. */
void output_abandon(Output *output);

/* For one that is closed, once no thread has it. */
void output_free(Output *output);

#endif
