/* A thread's memory of the rows and slices that it has multiplied, within a cap that all threads
 * share. Reaching the cap makes it forget, which can only lower a claim. */
#ifndef OPSCOPE_SHIM_HISTORY_H
#define OPSCOPE_SHIM_HISTORY_H

#include "core/map.h"

#include <stdbool.h>

/* The latest call with one fixed factor. */
typedef struct {
    uint64_t call;        /* its number among the examined ones */
    uint64_t varying;     /* the digest of its other factor */
    uint64_t fixed_whole; /* the hash of a witnessed fixed factor, where one was taken */
    uint64_t lines;       /* the other factor's rows or columns; 0 where it was not digested */
    uint64_t slice_count;
    uint64_t *slices;
} Pairing;

enum { SCRATCH_ARRAYS = 4 };

/* A zeroed one is empty. */
typedef struct {
    uint64_t calls;
    Map pairings;
    size_t pairing_bytes;
    uint64_t *seen; /* a set of keys */
    size_t seen_capacity, seen_count;
    uint64_t *keys; /* line_key(i), then the scratch arrays */
    size_t longest;
} History;

/* Makes room for a call whose sides are at most `longest`, with `k` slices and up to `lines` new
 * keys. False where even forgetting does not help. The functions below need it first. */
bool history_prepare(History *history, uint64_t longest, uint64_t k, uint64_t lines);

static inline uint64_t *history_scratch(const History *history, size_t index) {
    return history->keys + (index + 1) * history->longest;
}

/* Zeroed where new; NULL when memory runs out. */
Pairing *history_pairing(History *history, uint64_t key);

/* Keeps the digests of these slices with a pairing. */
bool history_keep_slices(History *history, Pairing *pairing, const uint64_t *slices,
                         uint64_t count);

/* Counts the keys that were there before this call, then adds them all. Skips zeros. */
uint64_t history_count_and_add(History *history, uint64_t *keys, size_t count);

void history_free(History *history);

/* In a forked child, whose threads start with nothing. */
void history_after_fork(void);

#endif
