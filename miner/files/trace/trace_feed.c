#include "miner/files/trace/trace_feed.h"

#include "miner/files/rows/layout.h"

#include <pthread.h>
#include <stdlib.h>

/* Waking a thread is slow, so a decoder that has filled the ring rests until half is free. */
enum { RING = 16, MOST_BATCH_TEXT = 1 << 20 };

struct TraceFeed {
    Table *table;
    RowBatch *ring[RING];
    bool has_thread;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t filled; /* batches */
    uint64_t taken;  /* of which the last is still in use */
    bool closing;
};

/* Of a process row. */
static bool check_format(const Table *table, Span detail, Error *error) {
#define COLUMN_MINOR(name, cell, type, minor) minor,
    static const uint8_t added_in[TRACE_COLUMN_COUNT] = {TRACE_COLUMNS(COLUMN_MINOR)};
    uint64_t minor;
    bool readable = read_version(detail, "trace", "process", &minor, error);
    for (size_t i = 0; readable && i < TRACE_COLUMN_COUNT && added_in[i] <= minor; i++) {
        /* The name is for people; the site row has the frames. */
        readable = i == COLUMN_site || table_require(table, trace_column_names[i], error);
    }
    return readable;
}

/* A cut cannot shorten a quoted detail unnoticed, and can only lower a count of equal columns. */
static bool is_whole_without_newline(const Table *table, const Span *cells) {
    Span kind = trimmed(cells[COLUMN_kind]);
    return span_is(kind, "end") || (span_is(kind, "run") && !table_ends_with(table, "detail")) ||
           ((span_is(kind, "count") || span_is(kind, "call")) &&
            (table_ends_with(table, "detail") || table_ends_with(table, "equal_columns")));
}

static TableStatus add_row(Table *table, RowBatch *batch) {
    const Span *cells = NULL;
    Error *error = &batch->error;
    TableStatus status = table_next(table, &cells, error);
    if (status != TABLE_ROW) {
        return status;
    }
    if (table_lacks_newline(table) && !is_whole_without_newline(table, cells)) {
        return TABLE_CUT;
    }
    /* A newer format may spell the other cells differently, so its version comes first. */
    bool readable = !span_is(trimmed(cells[COLUMN_kind]), "process") ||
                    check_format(table, cells[COLUMN_detail], error);
    TraceRow *row = &batch->rows[batch->count];
    if (!readable || !trace_read_row(cells, row, error)) {
        table_fail(table, error);
        return TABLE_ERROR;
    }
    if (row->kind != ROW_UNKNOWN) {
        text_append(&batch->texts, row->flags);
        text_append(&batch->texts, row->detail);
        batch->lines[batch->count++] = table_line(table);
    }
    return TABLE_ROW;
}

/* The other core read this row last, and a store would wait for it to let go. */
static inline void claim_row(const TraceRow *row) {
    for (size_t at = 0; at < sizeof *row; at += CACHE_LINE) {
#ifdef __x86_64__
        __asm__("prefetchw %0" : : "m"(((const char *)row)[at]));
#else
        __builtin_prefetch((const char *)row + at, 1);
#endif
    }
}

static const RowBatch *fill(TraceFeed *feed, uint64_t number) {
    RowBatch **batch_slot = &feed->ring[number % RING];
    RowBatch *batch = *batch_slot ? *batch_slot : (*batch_slot = allocate(1, sizeof *batch));
    batch->count = 0;
    text_truncate(&batch->texts, 0);
    do {
        claim_row(&batch->rows[(batch->count + ROWS_AHEAD) % BATCH_ROWS]);
        batch->status = add_row(feed->table, batch);
    } while (batch->status == TABLE_ROW && batch->count < BATCH_ROWS &&
             batch->texts.length < MOST_BATCH_TEXT);
    if (batch->texts.failed) {
        exit_without_memory();
    }
    const char *text = text_string(&batch->texts);
    for (TraceRow *row = batch->rows; row < batch->rows + batch->count; row++) {
        row->site = span_of("");
        row->flags.data = text;
        row->detail.data = text + row->flags.length;
        text = row->detail.data + row->detail.length;
    }
    return batch;
}

static void *run_ahead(void *state) {
    TraceFeed *feed = state;
    for (bool more = true; more;) {
        more = fill(feed, feed->filled)->status == TABLE_ROW;
        pthread_mutex_lock(&feed->lock);
        feed->filled++;
        if (!more || feed->filled - feed->taken >= RING / 2) {
            pthread_cond_signal(&feed->changed);
        }
        while (more && !feed->closing && feed->filled - feed->taken == RING - 1) {
            pthread_cond_wait(&feed->changed, &feed->lock);
        }
        more &= !feed->closing;
        pthread_mutex_unlock(&feed->lock);
    }
    return NULL;
}

TraceFeed *trace_feed_open(Table *table) {
    TraceFeed *feed = allocate(1, sizeof *feed);
    feed->table = table;
    pthread_mutex_init(&feed->lock, NULL);
    pthread_cond_init(&feed->changed, NULL);
    table_select(table, trace_column_names, TRACE_COLUMN_COUNT);
    table_allow_lack(table, TRACE_COLUMN_COUNT - COLUMN_start); /* as format 1.0 does */
    return feed;
}

const RowBatch *trace_feed_next(TraceFeed *feed) {
    if (!feed->has_thread) {
        const RowBatch *batch = fill(feed, feed->filled++);
        feed->taken++;
        feed->has_thread =
            batch->status == TABLE_ROW && pthread_create(&feed->thread, NULL, run_ahead, feed) == 0;
        return batch;
    }
    pthread_mutex_lock(&feed->lock);
    while (feed->filled == feed->taken) {
        pthread_cond_wait(&feed->changed, &feed->lock);
    }
    const RowBatch *batch = feed->ring[feed->taken++ % RING];
    if (feed->filled - feed->taken <= RING / 2) {
        pthread_cond_signal(&feed->changed);
    }
    pthread_mutex_unlock(&feed->lock);
    return batch;
}

void trace_feed_close(TraceFeed *feed) {
    if (feed->has_thread) {
        pthread_mutex_lock(&feed->lock);
        feed->closing = true;
        pthread_cond_signal(&feed->changed);
        pthread_mutex_unlock(&feed->lock);
        pthread_join(feed->thread, NULL);
    }
    for (size_t i = 0; i < RING && feed->ring[i]; i++) {
        text_free(&feed->ring[i]->texts);
        free(feed->ring[i]);
    }
    pthread_cond_destroy(&feed->changed);
    pthread_mutex_destroy(&feed->lock);
    free(feed);
}
