/* A hash table from 64-bit keys, for the look-ups that happen once or more per BLAS call. */
#ifndef OPSCOPE_CORE_BASE_MAP_H
#define OPSCOPE_CORE_BASE_MAP_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key; /* 0 marks a free entry */
    union {
        uint64_t number;
        double real;
        void *pointer;
    };
} MapEntry;

/* A zeroed Map is empty. It does not own what its pointers point to. */
typedef struct {
    MapEntry *entries;
    size_t capacity;
    size_t count;
} Map;

/* Where the key is, or else where it belongs, in a map that has entries. */
static inline MapEntry *map_probe(const Map *map, uint64_t key) {
    size_t mask = map->capacity - 1;
    /* The multiplication spreads small integers and aligned addresses. */
    size_t index = (size_t)((key * 0x9e3779b97f4a7c15U) >> 32) & mask;
    while (map->entries[index].key != key && map->entries[index].key != 0) {
        index = (index + 1) & mask;
    }
    return &map->entries[index];
}

/* The entry for a key other than 0, or NULL. */
static inline MapEntry *map_find(const Map *map, uint64_t key) {
    MapEntry *entry = map->count > 0 ? map_probe(map, key) : NULL;
    return entry && entry->key ? entry : NULL;
}

/* The entry for a key other than 0, added with a zero value if absent; NULL when memory runs out.
 * Adding moves the other entries. */
MapEntry *map_insert(Map *map, uint64_t key);

/* The block that a key points to, allocated and zeroed if absent; NULL when memory runs out. */
void *map_block(Map *map, uint64_t key, size_t size);

/* The entry after `previous` (NULL for the first) in no useful order, or NULL after the last. */
MapEntry *map_next(const Map *map, const MapEntry *previous);

/* Both leave the map empty and usable; the second calls free() on every pointer too. */
void map_free(Map *map);
void map_free_with_pointers(Map *map);

#endif
