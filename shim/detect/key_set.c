#include "shim/detect/key_set.h"

#include "core/base/mix.h"

enum {
    CAME_AGAIN = 1, /* in place of a key's lowest bit */
    PREFETCH_AHEAD = 16,
    DEMOTED_ONE_IN = 8,
};

/* A key's top bits choose, so copying walks both tables in order. */
static inline size_t home_of(const KeySet *set, uint64_t key) {
    return ((key >> 32) * set->capacity) >> 32;
}

/* Where the key is, or else where it belongs. */
static inline uint64_t *slot_for(const KeySet *set, uint64_t key) {
    size_t index = home_of(set, key);
    while (set->slots[index] != 0 && (set->slots[index] ^ key) > CAME_AGAIN) {
        index = (index + 1) & (set->capacity - 1);
    }
    return &set->slots[index];
}

uint64_t key_set_take_known(KeySet *set, uint64_t *keys, size_t count) {
    uint64_t known = 0;
    for (size_t i = 0; set->count > 0 && i < count; i++) {
        if (i + PREFETCH_AHEAD < count) {
            __builtin_prefetch(&set->slots[home_of(set, keys[i + PREFETCH_AHEAD])]);
        }
        uint64_t *slot = keys[i] > CAME_AGAIN ? slot_for(set, keys[i]) : NULL;
        if (slot && *slot != 0) {
            *slot |= CAME_AGAIN;
            keys[i] = 0;
            known++;
        }
    }
    return known;
}

uint64_t key_set_add(KeySet *set, const uint64_t *keys, size_t count) {
    uint64_t known = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t *slot = keys[i] > CAME_AGAIN ? slot_for(set, keys[i]) : NULL;
        if (slot && *slot != 0) {
            known++;
        } else if (slot) {
            *slot = keys[i] & ~(uint64_t)CAME_AGAIN;
            set->count++;
        }
    }
    return known;
}

void key_set_clear(KeySet *set) {
    for (size_t i = 0; i < set->capacity; i++) {
        set->slots[i] = 0;
    }
    set->count = 0;
}

void key_set_copy(const KeySet *from, KeySet *to) {
    for (size_t i = 0; i < from->capacity; i++) {
        if (from->slots[i] != 0) {
            *slot_for(to, from->slots[i]) = from->slots[i];
        }
    }
    to->count = from->count;
    to->thinnings = from->thinnings;
}

/* One key in 2^n outlives up to 2^n thinnings. Tossing a coin each time would leave next to none
 * of a long cycle. */
static bool outlives(uint64_t key, uint64_t thinning) {
    return __builtin_ctzll(nonzero(scramble(key))) > __builtin_ctzll(thinning);
}

void key_set_thin(KeySet *set) {
    size_t start = 0;
    while (start < set->capacity && set->slots[start] != 0) {
        start++;
    }
    set->thinnings++;
    /* From a free slot on, each survivor moves back into a part that is settled. */
    for (size_t step = 0; step < set->capacity; step++) {
        uint64_t *slot = &set->slots[(start + step) & (set->capacity - 1)];
        uint64_t key = *slot;
        *slot = 0;
        if (key & CAME_AGAIN) {
            *slot_for(set, key) =
                mix(set->thinnings, key) % DEMOTED_ONE_IN == 0 ? key - CAME_AGAIN : key;
        } else if (key != 0 && outlives(key, set->thinnings)) {
            *slot_for(set, key) = key;
        } else {
            set->count -= key != 0;
        }
    }
}
