#include "miner/analysis/reuse/recency.h"

#include "miner/base/memory.h"

#include <stdlib.h>

enum { BLOCK = 32, WORD = 4 };

static void add_size(CacheSize *sum, CacheSize size) {
    sum->bytes += size.bytes;
    sum->results += size.results;
}

static void subtract_size(CacheSize *sum, CacheSize size) {
    sum->bytes -= size.bytes;
    sum->results -= size.results;
}

static CacheSize sum_entries(const Recency *recency, uint32_t first, uint32_t end) {
    CacheSize sum = {0};
    for (uint32_t i = first; i < end; i++) {
        sum.bytes += (uint64_t)recency->entries[i].words * WORD;
        sum.results += recency->entries[i].words > 0;
    }
    return sum;
}

/* Node n, counted from 1, covers as many blocks as its lowest set bit, ending with block n. */
static void close_block(Recency *recency) {
    uint32_t node = recency->count / BLOCK;
    CacheSize sum = sum_entries(recency, recency->count - BLOCK, recency->count);
    for (uint32_t child = 1; !(node & child); child *= 2) {
        add_size(&sum, recency->tree[node - child - 1]);
    }
    recency->tree = with_room(recency->tree, node - 1, sizeof *recency->tree);
    recency->tree[node - 1] = sum;
}

static void append(Recency *recency, Products *products, RecencyEntry entry) {
    products->items[entry.product].position = recency->count;
    recency->entries = with_room(recency->entries, recency->count, sizeof entry);
    recency->entries[recency->count++] = entry;
    add_size(&recency->live, (CacheSize){(uint64_t)entry.words * WORD, 1});
    if (recency->count % BLOCK == 0) {
        close_block(recency);
    }
}

/* Keeps memory in step with distinct products rather than with calls. */
static void drop_removed(Recency *recency, Products *products) {
    RecencyEntry *old = recency->entries;
    uint32_t old_count = recency->count;
    recency->entries = NULL;
    recency->count = 0;
    recency->live = (CacheSize){0};
    for (uint32_t i = 0; i < old_count; i++) {
        if (old[i].words > 0) {
            append(recency, products, old[i]);
        }
    }
    free(old);
}

void recency_push(Recency *recency, Products *products, uint32_t product, uint64_t result_bytes) {
    if (recency->count > recency->live.results * 3 / 2 + (uint64_t)8 * BLOCK) {
        drop_removed(recency, products);
    }
    uint64_t words = result_bytes < WORD ? 1 : result_bytes / WORD;
    append(recency, products,
           (RecencyEntry){product, words < UINT32_MAX ? (uint32_t)words : UINT32_MAX});
}

CacheSize recency_distance(const Recency *recency, uint32_t position) {
    CacheSize distance = recency->live;
    uint32_t block = position / BLOCK;
    subtract_size(&distance, sum_entries(recency, block * BLOCK, position));
    for (uint32_t node = block; node > 0; node &= node - 1) {
        subtract_size(&distance, recency->tree[node - 1]);
    }
    return distance;
}

void recency_remove(Recency *recency, uint32_t position) {
    CacheSize own = sum_entries(recency, position, position + 1);
    for (uint32_t node = position / BLOCK + 1; node <= recency->count / BLOCK;
         node += node & -node) {
        subtract_size(&recency->tree[node - 1], own);
    }
    subtract_size(&recency->live, own);
    recency->entries[position].words = 0;
}

void recency_free(Recency *recency) {
    free(recency->entries);
    free(recency->tree);
    *recency = (Recency){0};
}
