/* When a process last met a digest. It remembers some tens of thousands, at no lock's cost, and its
 * answers only guide what is hashed and kept. */
#ifndef OPSCOPE_SHIM_CACHE_LAST_SEEN_H
#define OPSCOPE_SHIM_CACHE_LAST_SEEN_H

#include <stdint.h>

/* Time is counted in calls that the cache has considered. */
void last_seen_count_call(void);
uint64_t last_seen_now(void);

/* Remembers it. Returns how many calls ago it came last, at least 1; or 0 for never. */
uint64_t last_seen_note(uint64_t digest);

#endif
