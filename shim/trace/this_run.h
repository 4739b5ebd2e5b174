/* What a process does for its whole run, beyond writing its own rows. Nothing here changes errno
 * except mark_run_as_incomplete. */
#ifndef OPSCOPE_SHIM_TRACE_THIS_RUN_H
#define OPSCOPE_SHIM_TRACE_THIS_RUN_H

#include "core/files/trace_name.h"

#include <sys/types.h>

TracePlace place_of_run(void);

/* A process's trace. The alternative is for when the usual one is taken. */
void add_path_of_process(Path *path, pid_t pid, bool alternative);

/* 0 where the calendar was set back meanwhile. */
uint64_t age_of_run(void);

/* At load, while the environment is as the launcher left it. */
void notice_launcher(void);

/* The key of the mark that a launcher holds if it will see to this run's traces. */
uint64_t launcher_of_run(void);

/* Whether this process began the run, or is the one that its launcher started. */
bool is_first_process(void);

/* Where no row of this process can show it. Safe in a signal handler. */
void mark_run_as_incomplete(const char *cause);

/* For a process that has seen others of its run end: adds to their trace the rows that they left
 * unwritten, and if asked the time at which the run ends. */
void settle_run(bool add_end_of_run);

/* For the process that began the run, as it exits. Safe in a signal handler. */
void end_run(int status, bool was_alone);

#endif
