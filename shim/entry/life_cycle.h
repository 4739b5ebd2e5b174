/* The life of a recorded process: load, first call, fork, exec and exit. */
#ifndef OPSCOPE_SHIM_ENTRY_LIFE_CYCLE_H
#define OPSCOPE_SHIM_ENTRY_LIFE_CYCLE_H

#include "shim/record/thread.h"

/* Does the work of loading, once. A host's constructor may call BLAS before ours has run. */
void shim_load(void);

/* Gives the calling thread a state, and starts the process's recording if need be. NULL when
 * memory runs out. */
Thread *start_recording_thread(void);

/* Changes with each fork and restart. A thread's state is of one epoch. */
extern _Atomic(atomic_uint *) epoch __attribute__((visibility("hidden")));

/* For a thread whose epoch is another. */
void catch_up_with_epoch(void);

/* Ends the recording, and goes on by the environment as it is now. `loses_calls` where the earlier
 * trace is to be taken up again later. */
void restart_recording(bool loses_calls);

/* NULL where none is being written. */
const char *trace_path(void);

/* At an exit or exec. Does nothing in a vfork child. Safe in a signal handler. */
void finish_recording(void);

/* The same at an exit, where a run's first process also puts its status into the traces. */
void finish_with_status(int status);

/* After an exec that failed. */
void resume_recording(void);

/* Makes the trace incomplete, if there is one. The cause is a static string. */
void report_lost_calls(const char *cause);

/* Makes the trace incomplete if a library could not be wrapped, starting one for that if need be.
 * Waits for shim_load. */
void report_unwrapped_library(void);

#endif
