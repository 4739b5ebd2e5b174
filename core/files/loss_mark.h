/* How a process that cannot write to its trace says so. The mark is a symbolic link, which takes
 * no byte of a file size limit. It holds the cause and the place of the run's traces. All here is
 * safe in a signal handler. */
#ifndef OPSCOPE_CORE_FILES_LOSS_MARK_H
#define OPSCOPE_CORE_FILES_LOSS_MARK_H

#include "core/files/trace_file.h"

/* The ranks of an MPI job share a mark. */
static inline uint64_t loss_key(uint64_t run, uint64_t job) {
    return job ? job : run;
}

void loss_mark_leave(uint64_t key, TracePlace place, const char *cause);

/* Gives the row that tells of it, if the trace's run has a mark. */
bool loss_mark_find(const TraceHead *head, RowText *gap);

/* Appends that row, and then removes the mark. */
void loss_mark_hand_over(int trace, WriteFunction *write_bytes);

/* Hands a mark over to all of its traces. Where there is none, it stays unless `is_over` says that
 * none will come. False if there was no mark. */
bool loss_mark_settle(uint64_t key, TracePlace place, bool is_over, WriteFunction *write_bytes);

/* Settles this user's marks of earlier runs. */
void loss_marks_sweep(WriteFunction *write_bytes);

#endif
