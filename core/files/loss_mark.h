/* How a process that cannot write to its trace says so. The mark is a symbolic link in /dev/shm,
 * which takes no privilege, no room on the trace's disk, and no byte of a file size limit. */
#ifndef OPSCOPE_CORE_FILES_LOSS_MARK_H
#define OPSCOPE_CORE_FILES_LOSS_MARK_H

#include "core/files/trace_file.h"

/* Of the run's MPI job if it has one. Safe in a signal handler. */
void loss_mark_leave(uint64_t run, uint64_t job, const char *cause);

/* Adds the cause, if the trace's run has a mark. */
bool loss_mark_find(const TraceHead *head, Text *cause);

void loss_mark_remove(const TraceHead *head);

#endif
