/* Writing to a loaded object's read-only tables. */
#ifndef OPSCOPE_SHIM_HOST_PATCHER_H
#define OPSCOPE_SHIM_HOST_PATCHER_H

#include "shim/host/elf_object.h"

/* Keeps one range of pages writable from one write to the next. Start from `{.object = ...}`. */
typedef struct {
    const ElfObject *object;
    uintptr_t start, end;
    int protection; /* that the loader gave the range */
} Patcher;

/* Adds write access around an address, and takes none away. False, with errno set, if refused. */
bool patcher_unlock(Patcher *patcher, const void *address);

/* Other threads see the old word or the new one. False as for patcher_unlock. */
bool patcher_store(Patcher *patcher, uintptr_t *word, uintptr_t value);

/* Restores the protection. */
void patcher_finish(Patcher *patcher);

#endif
