/* The shapes of all sites together, and what limits the speed of each. */
#ifndef OPSCOPE_MINER_FINDINGS_HOT_SHAPES_H
#define OPSCOPE_MINER_FINDINGS_HOT_SHAPES_H

#include "miner/findings/findings.h"

typedef struct {
    Routine routine;
    CountRecord sum;
    double seconds;
    double cost_share;
    double gflops;    /* NaN without times */
    double intensity; /* FLOPs per byte, with each stored element moved once */
    bool memory_bound;
} HotShape;

/* Costliest first. The caller frees `items`. */
typedef struct {
    HotShape *items;
    size_t count;
} HotShapes;

/* Of the sites that finding_matches picks with `site`, or of all for NULL. */
HotShapes hot_shapes(const Findings *findings, const char *site);

/* "memory" or "compute". */
const char *bound_name(const HotShape *shape);

#endif
