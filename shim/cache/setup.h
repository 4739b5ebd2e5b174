/* What the cache needs to know of one wrapped function, found when it is first needed. */
#ifndef OPSCOPE_SHIM_CACHE_SETUP_H
#define OPSCOPE_SHIM_CACHE_SETUP_H

#include "shim/blas/library.h"
#include "shim/host/lock.h"

typedef struct Setup {
    Library library;
    const void *solver;     /* for gesv and posv, or NULL */
    struct Setup *outdated; /* other threads may still be reading it */
} Setup;

/* Starts zeroed. Whichever function takes the slot over clears `is_ready`. */
typedef struct {
    Lock lock;
    atomic_bool is_ready;
    _Atomic(Setup *) setup;
} SetupSlot;

/* NULL where the function's results cannot be kept. */
const Setup *setup_of(SetupSlot *slot, Spelling spelling, const void *function);

#endif
