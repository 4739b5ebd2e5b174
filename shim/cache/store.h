/* A process's results in memory, within the cap. Its threads share them, and a forked child starts
 * with its parent's. */
#ifndef OPSCOPE_SHIM_CACHE_STORE_H
#define OPSCOPE_SHIM_CACHE_STORE_H

#include "shim/cache/result.h"

/* The caller releases it. NULL for a miss. */
Result *store_find(WideDigest key);

/* Makes room for a result that is expected again in `distance` calls, 0 for unknown. False where
 * those that it would displace are worth as much, or memory is short. The caller is on a slow path,
 * as for the next. */
bool store_make_room(const Facts *facts, uint64_t distance);

/* Becomes a holder too, if there is still room. */
void store_add(Result *result);

/* Whether a buffer of this size may be had for the length of a call. It counts as used. */
bool store_allows_buffer(uint64_t bytes);

/* Some kernels' bits depend on alignment, so that is not left to chance. */
enum { BUFFER_ALIGNMENT = 64 };

/* Such a buffer, which the caller frees. NULL where memory is short. */
void *buffer_new(uint64_t bytes);

void store_after_fork(void);

void store_clear(void);

#endif
