/* All that stands behind a function and can change a result's bits: which files compute it, their
 * kernels and their threads. */
#ifndef OPSCOPE_SHIM_BLAS_LIBRARY_H
#define OPSCOPE_SHIM_BLAS_LIBRARY_H

#include "core/content/vector.h"
#include "shim/blas/vendors.h"

enum { MOST_GAUGES = 32, MOST_SWITCHES = 2 };

/* A query, with the function that answers it. */
typedef struct {
    const Query *query;
    const void *function;
} Gauge;

typedef struct {
    uint64_t identity;
    bool is_known;        /* well enough for one process to tell when a result still holds */
    bool is_shareable;    /* other processes can tell that theirs is the same */
    bool minds_alignment; /* beyond 16 bytes */
    size_t gauge_count, switch_count;
    Gauge gauges[MOST_GAUGES];
    Gauge switches[MOST_SWITCHES]; /* tell where calls are forwarded */
    uint64_t forwarding;           /* what they told at the survey */
} Library;

/* Asks the library, so not before the host itself calls it. The caller is on a slow path. */
void library_survey(Library *library, Spelling spelling, const void *function);

/* False once calls are forwarded elsewhere, so that it needs a new survey. */
bool library_is_current(const Library *library);

/* A digest of the library and the floating-point modes as they are now, on this thread. */
WideDigest library_state(const Library *library);

#endif
