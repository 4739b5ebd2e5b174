/* Does a call come within the tolerance, in both factors, of a recent one? */
#ifndef OPSCOPE_MINER_ANALYSIS_REUSE_NEAR_H
#define OPSCOPE_MINER_ANALYSIS_REUSE_NEAR_H

#include "miner/analysis/call_record.h"

enum { NEAR_WINDOW = 256, NEAR_CELLS = 512 };

typedef struct {
    double place;
    double reach; /* no call within the tolerance has its place further away */
} Location;

typedef struct {
    double place;
    uint64_t older; /* the previous anchor in the same cell */
} NearLink;

/* A site's last calls that matched nothing. Each has a place on a line, where near calls lie
 * close, so a search visits a few cells and not every anchor. A zeroed one is empty. */
typedef struct {
    Factors *anchors; /* a ring */
    NearLink *links;  /* beside it */
    uint64_t *cells;  /* the newest anchor in each; anchors count from 1 */
    uint64_t count;
    /* The latest factors, as one of them seldom changes. */
    uint64_t located[FACTOR_COUNT];
    Location locations[FACTOR_COUNT];
} NearIndex;

/* True for a near repeat. Otherwise the call becomes an anchor. */
bool near_match_or_add(NearIndex *index, const Factors *call, double tolerance);

void near_free(NearIndex *index);

#endif
