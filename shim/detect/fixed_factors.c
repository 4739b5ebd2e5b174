#include "shim/detect/fixed_factors.h"

#include <stdlib.h>
#include <string.h>

/* An array up to this size is kept for what comes after forgetting. */
enum { KEPT_BYTES = 1 << 20 };

static size_t size_with(uint64_t slice_count) {
    return sizeof(FixedFactor) + slice_count * sizeof(uint64_t);
}

static FixedFactor *factor_at(const FixedFactors *factors, size_t offset) {
    return (FixedFactor *)(factors->bytes + offset);
}

static bool resize(FixedFactors *factors, size_t capacity) {
    char *bytes = realloc(factors->bytes, capacity);
    if (bytes) {
        factors->bytes = bytes;
        factors->capacity = capacity;
    }
    return bytes != NULL;
}

bool fixed_factors_make_room(FixedFactors *factors, size_t count, uint64_t slice_count) {
    size_t needed = factors->length + count * (size_with(0) + size_with(slice_count));
    return needed <= factors->capacity || resize(factors, needed + factors->length / 2);
}

FixedFactor *fixed_factors_find(const FixedFactors *factors, uint64_t key) {
    const MapEntry *entry = map_find(&factors->offsets, key);
    return entry ? factor_at(factors, entry->number) : NULL;
}

/* Takes the next place for a key. */
static FixedFactor *append(FixedFactors *factors, uint64_t key, uint64_t slice_count) {
    MapEntry *entry = map_insert(&factors->offsets, key);
    if (!entry) {
        return NULL;
    }
    entry->number = factors->length;
    factors->length += size_with(slice_count);
    return factor_at(factors, entry->number);
}

FixedFactor *fixed_factors_add(FixedFactors *factors, uint64_t key) {
    FixedFactor *fixed = append(factors, key, 0);
    if (fixed) {
        *fixed = (FixedFactor){.key = key};
    }
    return fixed;
}

FixedFactor *fixed_factors_give_slices(FixedFactors *factors, FixedFactor *fixed, uint64_t count) {
    FixedFactor *moved = append(factors, fixed->key, count);
    if (!moved) {
        return fixed;
    }
    *moved = *fixed;
    moved->slice_count = count;
    fixed->came_again = false; /* so that its old place is not spared */
    return moved;
}

uint64_t fixed_factors_forget(FixedFactors *factors, bool sparing) {
    size_t end = sparing ? factors->length : 0;
    uint64_t slices = 0;
    map_free(&factors->offsets);
    factors->length = 0;
    for (size_t offset = 0; offset < end;) {
        const FixedFactor *fixed = factor_at(factors, offset);
        size_t size = size_with(fixed->slice_count);
        FixedFactor *spared =
            fixed->came_again ? append(factors, fixed->key, fixed->slice_count) : NULL;
        if (spared) {
            memmove(spared, fixed, size);
            spared->came_again = false;
            slices += spared->slice_count;
        }
        offset += size;
    }
    if (factors->capacity > factors->length + KEPT_BYTES) {
        resize(factors, factors->length + KEPT_BYTES);
    }
    return slices;
}

void fixed_factors_free(FixedFactors *factors) {
    map_free(&factors->offsets);
    free(factors->bytes);
    *factors = (FixedFactors){0};
}
