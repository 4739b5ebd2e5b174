/* The life of a recorded process: load, first call, fork, exec and exit. */
#ifndef OPSCOPE_SHIM_ENTRY_LIFE_CYCLE_H
#define OPSCOPE_SHIM_ENTRY_LIFE_CYCLE_H

#include "shim/record/thread.h"

/* Does the work of loading, once. A host's constructor may call BLAS before ours has run. */
void shim_load(void);

/* Gives the calling thread a state, and starts the process's recording if need be. NULL when
 * memory runs out. */
Thread *start_recording_thread(void);

/* False in a child that has run no fork handler, until after_fork_in_child. */
extern _Atomic(atomic_bool *) is_unforked __attribute__((visibility("hidden")));

void after_fork_in_child(void);

/* At an exit or exec. Does nothing in a vfork child. Safe in a signal handler. */
void finish_recording(void);

/* After an exec that failed. */
void resume_recording(void);

/* Makes the trace incomplete, if there is one. The cause is a static string. */
void report_lost_calls(const char *cause);

/* Makes the trace incomplete if a library could not be wrapped, starting one for that if need be.
 * Waits for shim_load. */
void report_unwrapped_library(void);

#endif
