/* A set of scrambled keys that can be thinned out, sparing those that have come again. */
#ifndef OPSCOPE_SHIM_DETECT_KEY_SET_H
#define OPSCOPE_SHIM_DETECT_KEY_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Its owner provides the slots, and keeps half of them free. A zeroed one is empty. */
typedef struct {
    uint64_t *slots; /* open addressing; 0 marks a free one */
    size_t capacity; /* a power of two */
    size_t count;
    uint64_t thinnings;
} KeySet;

/* Counts the keys that are in the set, and turns them into 0 in the array. Skips zeros. */
uint64_t key_set_take_known(KeySet *set, uint64_t *keys, size_t count);

/* Adds keys, and counts those that were there already or came earlier in the array. Skips zeros. */
uint64_t key_set_add(KeySet *set, const uint64_t *keys, size_t count);

void key_set_clear(KeySet *set);

/* Into a cleared set that has room. */
void key_set_copy(const KeySet *from, KeySet *to);

/* Drops some of the keys that have not come again. A few of the others lose that merit. */
void key_set_thin(KeySet *set);

#endif
