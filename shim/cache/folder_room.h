/* Keeping the folder to its cap. Only files that are named as ours count, or are ever deleted. */
#ifndef OPSCOPE_SHIM_CACHE_FOLDER_ROOM_H
#define OPSCOPE_SHIM_CACHE_FOLDER_ROOM_H

#include "core/cache/folder_files.h"
#include "core/content/vector.h"

typedef struct {
    char text[48];
} EntryName;

EntryName entry_name(WideDigest key);

typedef enum { ROOM_GRANTED, ROOM_REFUSED, ROOM_FAILED } Room;

/* Takes the folder's lock, waiting for up to `patience_ns`, and sets the bytes aside. Where that is
 * granted, `*lock` is for folder_unlock. A failure sets errno. */
Room folder_reserve(int folder, uint64_t bytes, uint64_t patience_ns, int *lock);

void folder_unlock(int lock);

void folder_count_hit(int folder);

#endif
