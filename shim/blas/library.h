/* What stands behind a function: its integers and threads, what decides its bits, and how to call
 * the routines beside it.
 *
 * These functions ask the library, so they are not for use before the host itself calls it. */
#ifndef OPSCOPE_SHIM_BLAS_LIBRARY_H
#define OPSCOPE_SHIM_BLAS_LIBRARY_H

#include "shim/blas/arguments.h"
#include "shim/blas/invoke.h"
#include "shim/blas/provenance.h"
#include "shim/host/lock.h"

typedef struct {
    Dialect dialect;
    int (*thread_count)(void); /* or NULL */
} Interface;

/* BLIS answers -1 where no count is set. */
static inline uint64_t threads_by(int (*thread_count)(void)) {
    int threads = thread_count();
    return threads > 1 ? (uint64_t)threads : 1;
}

/* The little that recording needs. The caller is on a slow path. */
Interface library_interface(Spelling spelling, const void *function);

/* Adds the pairs of a `library` row on its maker, and returns the module that does the computing.
 * That may be NULL. The caller is on a slow path. */
const Module *library_describe(Spelling spelling, const void *function, Text *detail);

/* The routines beside a function. */
typedef struct {
    Spelling spelling;
    _Atomic(const void *) routines[FAMILY_COUNT]; /* those found so far */
} Siblings;

void siblings_start(Siblings *siblings, Spelling spelling, const void *function);

/* In the precision of that function, and in its convention or else Fortran's. The function is NULL
 * where the library has none. */
Callable sibling_routine(Siblings *siblings, Family family);

typedef struct Library {
    Siblings siblings;
    Provenance provenance;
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

#endif
