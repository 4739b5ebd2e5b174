/* What stands behind a function: how to call it and the routines beside it, and all that can change
 * a result's bits, such as which files compute it, their kernels and their threads.
 *
 * These functions ask the library, so they are not for use before the host itself calls it. */
#ifndef OPSCOPE_SHIM_BLAS_LIBRARY_H
#define OPSCOPE_SHIM_BLAS_LIBRARY_H

#include "core/content/vector.h"
#include "shim/blas/arguments.h"
#include "shim/blas/invoke.h"
#include "shim/blas/vendors.h"
#include "shim/host/lock.h"

typedef struct {
    Dialect dialect;
    int (*thread_count)(void); /* or NULL */
} Interface;

/* The little that recording needs. The caller is on a slow path. */
Interface library_interface(Spelling spelling, const void *function);

enum { MOST_GAUGES = 32, MOST_SWITCHES = 2 };

/* A query, with the function that answers it. */
typedef struct {
    const SettingQuery *query;
    const void *function;
} Gauge;

typedef struct Library {
    Spelling spelling;
    uint64_t identity;
    bool is_known;        /* well enough for one process to tell when a result still holds */
    bool is_shareable;    /* other processes can tell that theirs is the same */
    bool minds_alignment; /* beyond 16 bytes */
    size_t gauge_count, switch_count;
    Gauge gauges[MOST_GAUGES];
    Gauge switches[MOST_SWITCHES];                /* tell where calls are forwarded */
    uint64_t forwarding;                          /* what they told at the survey */
    _Atomic(const void *) routines[FAMILY_COUNT]; /* those found so far */
    struct Library *earlier; /* from before calls went elsewhere; other threads may still read it */
} Library;

/* Owns the libraries of one wrapped function. Starts zeroed, and whichever function takes the slot
 * over clears `is_ready`. */
typedef struct {
    Lock lock;
    atomic_bool is_ready;
    _Atomic(Library *) latest;
} LibrarySlot;

/* Surveyed when it is first needed. NULL where it cannot be told what computes the function. */
Library *library_of(LibrarySlot *slot, Spelling spelling, const void *function);

/* In the precision of the library's function, and in its convention or else Fortran's. The function
 * is NULL where the library has none. */
Callable library_routine(Library *library, Family family);

/* A digest of the library and the floating-point modes as they are now, on this thread. */
WideDigest library_state(const Library *library);

#endif
