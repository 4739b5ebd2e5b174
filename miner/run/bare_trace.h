/* The trace of a run that made no BLAS call, for its launcher's samples. */
#ifndef OPSCOPE_MINER_RUN_BARE_TRACE_H
#define OPSCOPE_MINER_RUN_BARE_TRACE_H

#include "core/files/trace_file.h"

/* Creates it with one process, which has ended. Returns its descriptor, or -1 where the path is
 * taken or closed. */
int bare_trace_create(const char *path, const TraceHead *head, const char *program);

#endif
