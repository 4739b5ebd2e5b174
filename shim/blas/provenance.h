/* All that can change the bits that a function gives: which files compute them, with which kernels,
 * threads and variables. */
#ifndef OPSCOPE_SHIM_BLAS_PROVENANCE_H
#define OPSCOPE_SHIM_BLAS_PROVENANCE_H

#include "core/content/vector.h"
#include "shim/blas/vendors.h"

enum { MOST_GAUGES = 32, MOST_SWITCHES = 2 };

/* A query, with the function that answers it. */
typedef struct {
    const SettingQuery *query;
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
} Provenance;

/* The caller is on a slow path. */
void provenance_survey(Provenance *provenance, Spelling spelling, const void *function);

/* Whether calls are still forwarded where they were at the survey. */
bool provenance_is_current(const Provenance *provenance);

/* With the settings and the floating-point modes as they are now, on this thread. */
WideDigest provenance_digest(const Provenance *provenance);

#endif
