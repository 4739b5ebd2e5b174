#include "miner/analysis/reuse/products.h"

#include "miner/base/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

/* Look-ups are random, so with small pages a large index would miss the TLB every time. */
static void *allocate_index(size_t bytes) {
    const size_t huge_page = 2 << 20;
    if (bytes < huge_page) {
        return allocate(bytes, 1);
    }
    void *index = checked(aligned_alloc(huge_page, bytes));
    madvise(index, bytes, MADV_HUGEPAGE);
    return memset(index, 0, bytes);
}

static void grow_index(Products *products) {
    ProductSlot *old = products->index;
    size_t old_capacity = products->capacity;
    products->capacity = old_capacity ? 2 * old_capacity : 16;
    if (products->capacity > (size_t)1 << 32) {
        exit_without_memory();
    }
    products->index = allocate_index(products->capacity * sizeof *old);
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i].number) {
            size_t slot = products_home(products, old[i].high_bits);
            while (products->index[slot].number) {
                slot = (slot + 1) & (products->capacity - 1);
            }
            products->index[slot] = old[i];
        }
    }
    free(old);
}

uint32_t products_intern(Products *products, uint64_t fingerprint, bool *added) {
    if (products->count >= products->capacity / 4 * 3) {
        grow_index(products);
    }
    uint32_t high_bits = (uint32_t)(fingerprint >> 32);
    size_t slot = products_home(products, high_bits);
    for (; products->index[slot].number; slot = (slot + 1) & (products->capacity - 1)) {
        uint32_t found = products->index[slot].number - 1;
        if (products->index[slot].high_bits == high_bits &&
            products->items[found].low_bits == (uint32_t)fingerprint) {
            *added = false;
            return found;
        }
    }
    products->items = with_room(products->items, products->count, sizeof *products->items);
    products->items[products->count] = (Product){.low_bits = (uint32_t)fingerprint};
    products->index[slot] = (ProductSlot){high_bits, ++products->count};
    *added = true;
    return products->count - 1;
}

void products_free(Products *products) {
    free(products->items);
    free(products->index);
    *products = (Products){0};
}
