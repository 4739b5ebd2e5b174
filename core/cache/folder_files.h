/* The files of a cache's folder, which the shim writes and opscope cache reads. */
#ifndef OPSCOPE_CORE_CACHE_FOLDER_FILES_H
#define OPSCOPE_CORE_CACHE_FOLDER_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

#define ENTRY_SUFFIX ".opscope-entry"
#define USAGE_NAME "usage.opscope-count"

/* One writer at a time fills this file, so one that was killed leaves nothing that stays. */
#define UNFINISHED_NAME "unfinished" ENTRY_SUFFIX

/* A number of the usage file. One whose check fails is unknown. */
typedef struct {
    uint64_t value, check;
} FolderCount;

/* Each has its own lock, on its own bytes. */
typedef enum { COUNT_OF_BYTES, COUNT_OF_HITS } FolderCountKind;

bool folder_count_read(int file, FolderCountKind kind, uint64_t *value);
FolderCount folder_count_of(uint64_t value);

/* As fcntl, for a type such as F_WRLCK. */
int folder_count_lock(int file, FolderCountKind kind, short type, bool waits);

typedef void EntryVisitor(void *state, int folder, const char *name, const struct stat *file);

/* Only regular files that are named as ours. Allocates nothing. */
void visit_entries(int folder, EntryVisitor *visit, void *state);

#endif
