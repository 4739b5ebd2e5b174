/* How many different contents does an operand have at a site, and do they come back? */
#ifndef OPSCOPE_MINER_ANALYSIS_STRUCTURE_VERSIONS_H
#define OPSCOPE_MINER_ANALYSIS_STRUCTURE_VERSIONS_H

#include "core/base/map.h"

#include <stdbool.h>

enum { MOST_VERSIONS = 1024 };

/* A zeroed one is empty. */
typedef struct {
    Map seen; /* freed once it is full */
    uint64_t count;
    uint64_t calls;
    uint64_t latest;
    uint64_t returns;  /* changes to an earlier version */
    uint64_t last_new; /* the call that brought the newest */
    /* Of the l1 norm, by which a tidy trace is judged: Welford's running sums. */
    uint64_t norms;
    double norm_mean, norm_squares;
} Versions;

typedef enum {
    MOTION_UNKNOWN, /* no call was fingerprinted */
    MOTION_SINGLE,  /* only one was */
    MOTION_STATIONARY,
    MOTION_CYCLING, /* through a small fixed set */
    MOTION_DRIFTING,
} Motion;

void versions_change(Versions *versions, uint64_t digest);

static inline void versions_add(Versions *versions, uint64_t digest) {
    versions->calls++;
    if (versions->count < MOST_VERSIONS && digest != versions->latest) {
        versions_change(versions, digest);
    }
}

void versions_add_norm(Versions *versions, double l1);

Motion versions_motion(const Versions *versions);

/* "stationary", "cycling" or "drifting"; empty where there is too little to tell. */
const char *motion_name(Motion motion);

void versions_free(Versions *versions);

#endif
