/* When in a site's life does reuse happen? */
#ifndef OPSCOPE_MINER_ANALYSIS_REUSE_TIMELINE_H
#define OPSCOPE_MINER_ANALYSIS_REUSE_TIMELINE_H

#include <stddef.h>
#include <stdint.h>

enum { TIMELINE_STEPS = 32 };

typedef struct {
    double flops; /* of the calls recorded in detail; 0 where there were none */
    double reusable_flops;
} TimelineStep;

/* Equal steps of 2^`shift` calls in file order, which double as the site ages. Zeroed is empty. */
typedef struct {
    TimelineStep steps[TIMELINE_STEPS];
    size_t count;
    uint64_t calls;
    unsigned shift;
} Timeline;

/* Time passes by the calls that this one stands for. Rows of counted calls would not do, as the
 * clock decides where in the file they fall. */
void timeline_add(Timeline *timeline, uint64_t stands_for, TimelineStep call);

#endif
