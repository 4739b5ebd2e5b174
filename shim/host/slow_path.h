/* Rare work that calls the loader or other libraries, which the host must not notice. */
#ifndef OPSCOPE_SHIM_HOST_SLOW_PATH_H
#define OPSCOPE_SHIM_HOST_SLOW_PATH_H

#include "shim/host/float_state.h"

#include <stdbool.h>

typedef struct {
    FloatState floats;
    int cancellation;
    uint64_t signals;
} SlowPath;

/* Between these two there is no cancellation, no floating-point trace, and no fork on another
 * thread, whose child would find those libraries' locks taken. Signals are deferred too. May be
 * nested. */
SlowPath slow_path_enter(void);
void slow_path_leave(SlowPath slow_path);

/* For a thread that a signal handler has taken out of the shim. */
void slow_path_after_jump(void);

void slow_path_before_fork(void);
void slow_path_after_fork(bool in_child);

#endif
