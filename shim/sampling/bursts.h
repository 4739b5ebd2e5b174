/* Sampling in bursts of consecutive calls, for frequent products and for all that takes neighbours
 * to see. All of a thread's sites share the bursts, so repeats between sites show too. */
#ifndef OPSCOPE_SHIM_SAMPLING_BURSTS_H
#define OPSCOPE_SHIM_SAMPLING_BURSTS_H

#include <stdbool.h>
#include <stdint.h>

/* A burst is two of the program's cycles long: one to warm up, and one to measure. */
enum { USUAL_CYCLE = 128, USUAL_BURST = 2 * USUAL_CYCLE };

/* So much thinning shortens a site's part in a burst. More makes it skip some. */
enum { SHORTENING_BITS = 3 };

/* A thread's. A zeroed one is at its start. */
typedef struct {
    uint64_t age;      /* calls that were left to sampling */
    uint64_t position; /* in the period, which starts with its burst */
    uint64_t period;
    uint64_t length;               /* of the burst */
    uint64_t warm_up;              /* calls examined at its start, before as many that count */
    uint64_t ratio;                /* of the period to its burst */
    uint64_t weight, delta_weight; /* of this burst's calls */
    uint64_t postponed; /* calls that the next burst's delta_weight is to stand for too */
    uint64_t cycle;     /* the most calls seen between two that shared rows or slices */
    bool thins_repeats; /* and not only rows and slices */
    uint32_t count;
} Bursts;

/* A site's part in them. Starts zeroed. */
typedef struct {
    uint32_t latest;  /* burst that it has met */
    uint32_t joined;  /* bursts, where a long one counts as many */
    uint8_t skipping; /* it joins one in so many, as of the latest */
} SiteBursts;

typedef struct {
    uint64_t weight; /* how many calls this one stands for; 0 outside a burst */
    uint64_t delta_weight;
    bool examines, warms_up;
} BurstPlace;

/* Whether the next call is in no burst, at a site whose part is as short as it gets. */
static inline bool bursts_are_resting(const Bursts *bursts) {
    return bursts->position >= 2 * bursts->warm_up && bursts->position < bursts->period;
}

/* For such a call, in place of bursts_next. */
static inline void bursts_advance(Bursts *bursts) {
    bursts->age++;
    bursts->position++;
}

/* For each call that is left to sampling. `starts_now` cuts the gap short, and each bit of
 * `thinning` halves the site's part. */
BurstPlace bursts_next(Bursts *bursts, SiteBursts *site, bool starts_now, unsigned thinning);

#endif
