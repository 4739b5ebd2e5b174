#include "core/base/map.h"

#include <stdbool.h>
#include <stdlib.h>

static bool grow(Map *map) {
    Map larger = {.capacity = map->capacity ? 2 * map->capacity : 8, .count = map->count};
    larger.entries = calloc(larger.capacity, sizeof *larger.entries);
    if (!larger.entries) {
        return false;
    }
    for (MapEntry *entry = NULL; (entry = map_next(map, entry));) {
        *map_probe(&larger, entry->key) = *entry;
    }
    free(map->entries);
    *map = larger;
    return true;
}

MapEntry *map_insert(Map *map, uint64_t key) {
    MapEntry *entry = map_find(map, key);
    if (entry) {
        return entry;
    }
    if (2 * (map->count + 1) > map->capacity && !grow(map)) {
        return NULL;
    }
    entry = map_probe(map, key);
    entry->key = key;
    map->count++;
    return entry;
}

void *map_block(Map *map, uint64_t key, size_t size) {
    MapEntry *entry = map_insert(map, key);
    if (entry && !entry->pointer) {
        entry->pointer = calloc(1, size);
    }
    return entry ? entry->pointer : NULL;
}

MapEntry *map_next(const Map *map, const MapEntry *previous) {
    for (size_t i = previous ? (size_t)(previous - map->entries) + 1 : 0; i < map->capacity; i++) {
        if (map->entries[i].key) {
            return &map->entries[i];
        }
    }
    return NULL;
}

void map_free(Map *map) {
    free(map->entries);
    *map = (Map){0};
}

void map_free_with_pointers(Map *map) {
    for (MapEntry *entry = NULL; (entry = map_next(map, entry));) {
        free(entry->pointer);
    }
    map_free(map);
}
