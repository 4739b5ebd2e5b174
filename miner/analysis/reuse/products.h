/* Has this process computed this product before? About 35 bytes for each distinct one. */
#ifndef OPSCOPE_MINER_ANALYSIS_REUSE_PRODUCTS_H
#define OPSCOPE_MINER_ANALYSIS_REUSE_PRODUCTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FREQUENT = 2 };

typedef struct {
    uint32_t low_bits;        /* of the fingerprint; the index holds the high ones */
    uint32_t stream : 30;     /* the one that computed it first */
    uint32_t occurrences : 2; /* in calls that were not just drawn by content, up to FREQUENT */
    uint32_t position;        /* in that stream's recency list */
} Product;

typedef struct {
    uint32_t high_bits;
    uint32_t number; /* the product's, plus 1; 0 marks a free slot */
} ProductSlot;

/* A zeroed one is empty. */
typedef struct {
    Product *items;
    uint32_t count;
    ProductSlot *index;
    size_t capacity;
} Products;

/* The product's place in `items`. `*added` tells whether it is new, for the caller to fill in. */
uint32_t products_intern(Products *products, uint64_t fingerprint, bool *added);

/* Where a search starts. Taken from the top bits, so that growing walks both tables in order. */
static inline size_t products_home(const Products *products, uint32_t high_bits) {
    return ((uint64_t)high_bits * products->capacity) >> 32;
}

/* Starts the memory access that interning this fingerprint will wait for. */
static inline void products_prefetch(const Products *products, uint64_t fingerprint) {
    if (products->capacity > 0) {
        size_t home = products_home(products, (uint32_t)(fingerprint >> 32));
        __builtin_prefetch(&products->index[home]);
        /* A search often runs on into the next cache line. */
        __builtin_prefetch(&products->index[(home + 6) & (products->capacity - 1)]);
    }
}

void products_free(Products *products);

#endif
