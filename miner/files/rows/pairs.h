/* The values in a row's `detail` cell, by key. An absent one is 0, or empty. */
#ifndef OPSCOPE_MINER_FILES_ROWS_PAIRS_H
#define OPSCOPE_MINER_FILES_ROWS_PAIRS_H

#include "core/trace/detail.h"
#include "miner/base/memory.h"
#include "miner/base/total.h"

/* Start from `{detail, error}`. The first bad number sets `failed` and the error, so that a caller
 * checks once, at the end. */
typedef struct {
    Span detail;
    Error *error;
    bool failed;
} Pairs;

uint64_t pair_number(Pairs *pairs, const char *key);

/* The caller frees it. */
char *pair_text(Span detail, const char *key);

/* Adds the text to the set, unless it is empty. */
void collect_pair(Span detail, const char *key, StringSet *set);

#endif
