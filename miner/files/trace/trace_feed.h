/* A trace's rows, decoded, in batches. Decoding is half of the miner's work, so for a large trace
 * it runs ahead on a second thread. */
#ifndef OPSCOPE_MINER_FILES_TRACE_TRACE_FEED_H
#define OPSCOPE_MINER_FILES_TRACE_TRACE_FEED_H

#include "core/trace/trace.h"
#include "miner/csv/table.h"

enum { BATCH_ROWS = 512, ROWS_AHEAD = 8, CACHE_LINE = 64 };

typedef struct {
    size_t count;
    TraceRow rows[BATCH_ROWS]; /* of known kinds, and without their site's name */
    uint64_t lines[BATCH_ROWS];
    Text texts; /* what the rows' spans point to */
    /* What follows these rows: TABLE_ROW for more, TABLE_END, TABLE_CUT or TABLE_ERROR. */
    TableStatus status;
    Error error;
} RowBatch;

typedef struct TraceFeed TraceFeed;

/* The feed has the table to itself until it is closed, but for table_name. */
TraceFeed *trace_feed_open(Table *table);

/* Valid until the next call, which only TABLE_ROW allows. */
const RowBatch *trace_feed_next(TraceFeed *feed);

void trace_feed_close(TraceFeed *feed);

#endif
