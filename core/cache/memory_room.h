/* How much memory this process may use: the least that the machine, its control groups and its
 * resource limits allow. */
#ifndef OPSCOPE_CORE_CACHE_MEMORY_ROOM_H
#define OPSCOPE_CORE_CACHE_MEMORY_ROOM_H

#include <stdbool.h>
#include <stdint.h>

/* Each size is UINT64_MAX where nothing says. */
typedef struct {
    uint64_t bytes;
    uint64_t spare;   /* what is left now */
    uint64_t to_keep; /* what the shim may hold between calls */
    bool is_short;    /* under some limit, less than an eighth is left */
} MemoryRoom;

/* Reads /proc and /sys below `root`, which is "" outside tests. */
MemoryRoom memory_room(const char *root);

#endif
