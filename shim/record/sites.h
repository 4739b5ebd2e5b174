/* From a call to its site: a call path, a routine and a label, written to the trace once. */
#ifndef OPSCOPE_SHIM_RECORD_SITES_H
#define OPSCOPE_SHIM_RECORD_SITES_H

#include "core/content/special.h"
#include "shim/blas/callee.h"
#include "shim/callers/call_points.h"
#include "shim/callers/path_memo.h"
#include "shim/detect/batches.h"
#include "shim/detect/delta.h"
#include "shim/detect/flow.h"
#include "shim/host/this_thread.h"
#include "shim/sampling/budget.h"
#include "shim/trace/recorder.h"

/* A process's sites. Starts zeroed but for `output`. */
typedef struct {
    Output *output;
    Lock lock;
    Map by_key;
} SiteTable;

typedef struct {
    uint64_t digest;
    Sample sample;
    Special special;
} LatestFactor;

/* What one thread keeps about a site, so that recording shares nothing. */
typedef struct ThreadSite {
    const TraceSite *site;
    SiteBudget budget;
    uint64_t next_sketched_call;
    union {
        uint64_t sketched_contents[FACTOR_COUNT];
        const char *latest_vectors[2]; /* of a dot, which is never sketched */
    };
    DeltaHints hints;
    FlowSite flow;
    uint32_t watched_results;
    bool is_inside_timed_call;
    uint64_t next_checked_call; /* for a pattern */
    uint64_t shape_bits;        /* a small Bloom filter of its counted calls' shapes */
    Counter *counter;           /* the one that it used last */
    Counter *served;
} ThreadSite;

/* A site's latest row, whose samples the next one in that block of the trace need not repeat. */
typedef struct {
    const ThreadSite *site;
    uint64_t variant;
    Text flags; /* of that variant */
    uint64_t block;
    Shape shape;
    LatestFactor factors[FACTOR_COUNT];
    VectorRun vectors;
} LatestRow;

/* More than a block has rows. */
enum { LATEST_ROWS = 256 };

/* Starts zeroed but for `table` and the output of `points`. */
typedef struct {
    SiteTable *table;
    CallPoints points;
    PathMemo interpreted;
    Map by_place; /* addresses and label -> ThreadSite */
    Map by_id;
    LatestRow latest_rows[LATEST_ROWS];
} ThreadSites;

/* One with no block and no shape, where another site has taken its place. */
static inline LatestRow *latest_row_of(ThreadSites *sites, const ThreadSite *site) {
    LatestRow *row = &sites->latest_rows[site->site->id % LATEST_ROWS];
    if (row->site != site) {
        row->site = site;
        row->block = 0;
        row->shape = (Shape){0};
        row->vectors = (VectorRun){0};
    }
    return row;
}

/* NULL where nothing is to be recorded. The point is one of `sites`, and may be invalidated. */
ThreadSite *site_of_call(ThreadSites *sites, CallPoint *point, const Callee *callee,
                         const Label *label, Caller caller);

void thread_sites_free(ThreadSites *sites);

#endif
