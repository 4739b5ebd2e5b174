/* This process's share of the totals. */
#ifndef OPSCOPE_SHIM_CACHE_PROCESS_TOTALS_H
#define OPSCOPE_SHIM_CACHE_PROCESS_TOTALS_H

#include "core/cache/totals.h"

/* At a process's first call. The caller is on a slow path. */
void totals_start(void);

CacheTotals *cache_totals(void);
void totals_note_bytes(uint64_t bytes);
void totals_count_faster(uint64_t saved_ns);

/* Writes the closing line once, unless opscope-run will. Safe in a signal handler. */
void totals_announce(void);

/* Begin and end the use of the block that the settings name. */
void totals_share(void);
void totals_unshare(void);

#endif
