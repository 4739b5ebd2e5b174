/* A process's live file, and the mark that its program leaves there when it stops it. */
#ifndef OPSCOPE_SHIM_TRACE_LIVE_H
#define OPSCOPE_SHIM_TRACE_LIVE_H

#include "core/files/live_file.h"

#include <sys/types.h>

/* Starts zeroed. Where there can be no file, the header and buffers are plain memory. */
typedef struct {
    LiveHeader *header;
    LiveHeader unshared_header;
    char *path, *folder; /* NULL without a file */
    _Atomic(size_t) buffer_count;
} Live;

/* For the process with this row, which starts at this place in the trace. */
void live_open(Live *live, const char *trace, uint64_t process, Span row, off_t row_at);

/* Zeroed; NULL when memory runs out. The caller is on a slow path. */
RowBuffer *live_add_buffer(Live *live);

void live_free_buffer(RowBuffer *buffer);

/* A kill in the middle of a write would leave half a row, so the program waits for these two. */
void live_begin_write(Live *live);
void live_end_write(Live *live);

/* Once the trace has all rows, or can take no more. Safe in a signal handler. */
void live_remove(Live *live);

/* In a forked child, which must not write to its parent's file. */
void live_abandon(Live *live);
void live_abandon_buffer(RowBuffer *buffer);

/* Sends SIGTERM. Where it goes to a worker of this very program, whose calls are then all in its
 * live file, says there that this is an orderly end. Safe in a signal handler. */
int live_stop_worker(pid_t pid, int (*send)(pid_t, int));

bool live_has_stopped_workers(void);

#endif
