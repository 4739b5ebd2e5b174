/* All about a library that can change a result's bits: which files it is, its kernels, its threads.
 */
#ifndef OPSCOPE_SHIM_CACHE_SETUP_H
#define OPSCOPE_SHIM_CACHE_SETUP_H

#include "core/content/vector.h"
#include "shim/blas/spellings.h"
#include "shim/host/lock.h"

enum { MOST_GAUGES = 24 };

/* A function of the library's that tells one of its settings. */
typedef struct {
    const void *function;
    unsigned kind;
} Gauge;

/* Of one wrapped function. */
typedef struct {
    uint64_t identity;
    bool is_usable;
    bool is_shareable;    /* other processes can tell that theirs is the same */
    bool minds_alignment; /* beyond 16 bytes */
    const void *solver;   /* for gesv and posv, or NULL */
    size_t gauge_count;
    Gauge gauges[MOST_GAUGES];
} Setup;

/* Starts zeroed. Its block is used again by whichever function takes the slot over. */
typedef struct {
    Lock lock;
    atomic_bool is_ready;
    Setup *setup;
} SetupSlot;

/* NULL where the function's results cannot be kept. The first call for a slot calls the loader. */
const Setup *setup_of(SetupSlot *slot, Spelling spelling, const void *function);

/* A digest of the library and the floating-point modes as they are now, on this thread. */
WideDigest setup_read(const Setup *setup);

#endif
