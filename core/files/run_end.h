/* How a run's end gets into its traces.
 *
 * A launcher holds a mark while its program runs. A process that starts a trace and sees the mark
 * writes a gap row after its first, and the launcher blanks that once it has added the status. So
 * the trace of a launcher that was killed is incomplete wherever it is taken. */
#ifndef OPSCOPE_CORE_FILES_RUN_END_H
#define OPSCOPE_CORE_FILES_RUN_END_H

#include "core/files/trace_file.h"

/* The launcher's pid, a dash, and something that no other launcher has. */
#define LAUNCHER_VARIABLE "OPSCOPE_LAUNCHER"

/* Names the mark. A program that records another run or into another place gets another key, since
 * the launcher will not find those traces. */
uint64_t launcher_key(const char *launcher, uint64_t run, TracePlace place);

/* A descriptor that says that the launcher lives for as long as it is open, or -1. */
int launcher_mark_leave(uint64_t key);
void launcher_mark_remove(uint64_t key);
bool launcher_mark_exists(uint64_t key);

/* For a process that creates a trace under a launcher. False where the run has created that one
 * before, so that its earlier part is gone. */
bool launcher_mark_creation(uint64_t key, const char *path);
void launcher_forget_creation(uint64_t key, const char *path);

/* Whether the file was last renamed or changed after the mark was left. */
bool launcher_mark_precedes(uint64_t key, int descriptor);

/* Removes this user's marks of launchers that were killed long ago. */
void launcher_marks_sweep(void);

/* The gap row. */
RowText awaiting_line(uint64_t key);

/* Where a trace has that row after its first, or -1. */
off_t find_awaiting_line(int trace, uint64_t *key);

/* Blanks the row, which is at this place. */
bool stop_awaiting(int trace, off_t at, uint64_t key);

/* Whether a process is writing it, or its launcher still runs. */
bool trace_is_in_use(int trace);

/* Appends the row for a status as from waitpid. `start` is 0 to leave the run's length as it is.
 * Safe in a signal handler. */
bool trace_add_status(int trace, int status, uint64_t start, WriteFunction *write_bytes);

#endif
