/* A trace as a file: whose it is, adding to it from outside, and setting it aside. Nothing here
 * allocates, so a signal handler may call it. */
#ifndef OPSCOPE_CORE_FILES_TRACE_FILE_H
#define OPSCOPE_CORE_FILES_TRACE_FILE_H

#include "core/files/launcher.h"
#include "core/files/trace_name.h"
#include "core/trace/trace.h"

#include <sys/types.h>

/* What the first process row says. A figure that it lacks is 0. */
typedef struct {
    bool is_trace;
    bool has_our_columns;
    uint64_t run, began;
    uint64_t generation; /* how many traces had this name before it */
    uint64_t job, ranks;
    uint64_t rank, program; /* digests */
    uint64_t pid;
    char rank_name[RANK_BYTES], host[HOST_NAME_MAX + 1];
} TraceHead;

TraceHead trace_head(int descriptor);

static inline bool is_of_run(const TraceHead *head, uint64_t run) {
    return head->has_our_columns && head->run == run;
}

/* For reading, and for appending where that is allowed. -1 for any file but a trace. */
int trace_open(const char *path, TraceHead *head);

/* Whether this is what the place calls that trace, by its usual or its alternative name. */
bool trace_is_named(const char *path, TracePlace place, const TraceHead *head);

/* The time of its last row since 1970, or else that at which its run began. */
uint64_t trace_last_time(int descriptor, const TraceHead *head);

/* Its length without half a row at the end, as a process that is writing or was killed leaves. */
off_t trace_whole_length(int descriptor);

/* Advisory locks on two bytes: one while a process joins, one shared for as long as it writes. */
enum { JOINING_BYTE, WRITING_BYTE };

/* Beside any that writes through this very descriptor. */
bool trace_has_writers(int descriptor);

/* Waits a little for a process that is joining, and keeps others from it until the descriptor is
 * closed. */
void trace_hold_off_others(int descriptor);

/* False once it has been moved. */
bool trace_is_at(int descriptor, const char *path);

typedef ssize_t WriteFunction(int descriptor, const void *bytes, size_t count);

/* For one who is not among its processes. Drops half a row that a killed one has left. */
bool trace_append(int descriptor, Span rows, WriteFunction *write_bytes);

enum { LONGEST_CAUSE = 500 };

typedef struct {
    char text[3 * LONGEST_CAUSE + 64 + 4 * TRACE_COLUMN_COUNT];
} RowText;

/* A row whose detail is this one pair, with the value cut to LONGEST_CAUSE bytes. */
RowText line_with_pair(TraceRow row, const char *key, const char *value);

/* Where the trace at this path goes when it is set aside: beside the file, and not beside a link.
 */
void add_old_path(Path *old, const char *path);

/* False where its folder is closed, or the old path holds some other file or one in use. */
bool trace_can_be_set_aside(const char *path);

bool trace_set_aside(const char *path);

#endif
