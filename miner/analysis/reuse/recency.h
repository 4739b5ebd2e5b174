/* The results that a site has computed, oldest first: the stack behind reuse distances. */
#ifndef OPSCOPE_MINER_ANALYSIS_REUSE_RECENCY_H
#define OPSCOPE_MINER_ANALYSIS_REUSE_RECENCY_H

#include "miner/analysis/reuse/products.h"

typedef struct {
    uint64_t bytes;
    uint64_t results;
} CacheSize;

typedef struct {
    uint32_t product;
    uint32_t words; /* the result's size in 4 bytes; 0 once removed */
} RecencyEntry;

/* A zeroed one is empty. Sums over blocks of entries sit in a Fenwick tree. */
typedef struct {
    RecencyEntry *entries;
    CacheSize *tree;
    uint32_t count;
    CacheSize live;
} Recency;

/* Makes the product the most recent, and keeps the `position` of every product here true. */
void recency_push(Recency *recency, Products *products, uint32_t product, uint64_t result_bytes);

/* The size of the smallest LRU cache that would still hold a product. */
CacheSize recency_distance(const Recency *recency, uint32_t position);

void recency_remove(Recency *recency, uint32_t position);

void recency_free(Recency *recency);

#endif
