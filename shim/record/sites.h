/* From a call to its site: a call path, a routine and a label, written to the trace once. */
#ifndef OPSCOPE_SHIM_RECORD_SITES_H
#define OPSCOPE_SHIM_RECORD_SITES_H

#include "shim/callers/call_points.h"
#include "shim/host/lock.h"
#include "shim/reuse/budget.h"
#include "shim/reuse/delta.h"

typedef struct {
    uint64_t id;
    size_t name_length;
    char name[];
} Site;

/* A process's sites. A zeroed table is empty. */
typedef struct {
    Lock lock;
    Map by_key;
} SiteTable;

typedef struct {
    uint64_t digest;
    Sample sample;
} LatestFactor;

/* What one thread keeps about a site, so that recording shares nothing. Never freed. */
typedef struct ThreadSite {
    const Site *site;
    SiteBudget budget;
    uint64_t next_sketched_call;
    uint64_t sketched_contents[FACTOR_COUNT];
    DeltaHints hints;
    struct Counter *counter;  /* the one that it used last */
    uint64_t ns_per_kiloflop; /* of its latest timed call */
    uint64_t variant;
    Text flags; /* of that variant */
    /* Of its latest row, whose samples the next one in that block of the trace need not repeat. */
    uint64_t latest_block;
    Shape latest_shape;
    LatestFactor latest[FACTOR_COUNT];
} ThreadSite;

/* A zeroed one is empty. */
typedef struct {
    Map by_place; /* addresses and label -> ThreadSite */
    Map by_id;
} ThreadSites;

struct Thread;

/* NULL where nothing can be recorded. May invalidate the point. */
ThreadSite *site_of_call(struct Thread *thread, CallPoint *point, Caller caller);

#endif
