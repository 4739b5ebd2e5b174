/* The time that launchers' samples found in each function. */
#ifndef OPSCOPE_MINER_ANALYSIS_TIME_PROFILE_H
#define OPSCOPE_MINER_ANALYSIS_TIME_PROFILE_H

#include "core/base/map.h"

#include <stdbool.h>

typedef struct {
    char *library;  /* its path */
    char *function; /* its symbol; empty for the places that have none */
    double ns;
    double loop_ns; /* of those places, in the busiest loop that multiplies and adds */
} SampledCode;

/* A zeroed one is empty. */
typedef struct {
    Map code;           /* -> SampledCode */
    uint64_t runs;      /* that were sampled */
    bool misses_kernel; /* in some of them */
    char *refusal;      /* why some other was not; or NULL */
} Profile;

/* Takes the strings over. */
void profile_add(Profile *profile, SampledCode code);

void profile_free(Profile *profile);

#endif
