/* A trace as a file: its name, whose it is, and setting it aside. */
#ifndef OPSCOPE_CORE_FILES_TRACE_FILE_H
#define OPSCOPE_CORE_FILES_TRACE_FILE_H

#include "core/base/text.h"

#include <stdint.h>
#include <sys/types.h>

typedef struct {
    const char *pattern; /* as OPSCOPE_TRACE has it; may be empty */
    const char *folder;  /* for a relative one; may be empty */
    const char *rank;    /* may be empty */
    const char *suffix;  /* goes before the extension */
    pid_t pid;
} TraceName;

/* Allocates nothing where the text has room. */
void add_trace_path(Text *path, TraceName name);

/* What the first process row says. A figure that it lacks is 0. */
typedef struct {
    bool is_trace;
    bool has_our_columns;
    uint64_t run, began;
    uint64_t generation; /* how many traces had this name before it */
    uint64_t job, ranks;
    uint64_t rank, program; /* digests */
} TraceHead;

TraceHead trace_head(int descriptor);

/* The time of its last row since 1970, or else that at which its run began. */
uint64_t trace_last_time(int descriptor, const TraceHead *head);

/* Its length without half a row at the end, as a process that is writing or was killed leaves. */
off_t trace_whole_length(int descriptor);

/* Advisory locks on two bytes: one while a process joins, one shared for as long as it writes. */
enum { JOINING_BYTE, WRITING_BYTE };

/* Beside any that writes through this very descriptor. */
bool trace_has_writers(int descriptor);

/* Renames it to PATH.old, unless that is some other file or in use. */
bool trace_set_aside(const char *path);

#endif
