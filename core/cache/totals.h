/* What the cache has done. Under opscope-run, all processes add to one block in shared memory, so
 * that a worker which is killed still counts. */
#ifndef OPSCOPE_CORE_CACHE_TOTALS_H
#define OPSCOPE_CORE_CACHE_TOTALS_H

#include "core/base/text.h"

#include <stdatomic.h>
#include <stdint.h>

/* Names the file that holds the shared block. */
#define TOTALS_VARIABLE "OPSCOPE_CACHE_TOTALS"

static const uint64_t TOTALS_MARK = 0x31736c61746f746fU;

/* Tiny calls come too fast for all threads to add to one line of the processor's cache. */
typedef struct {
    _Alignas(64) _Atomic(uint64_t) calls;
    _Atomic(uint64_t) saved_ns;
} FasterTotals;

enum { FASTER_STRIPES = 61 };

typedef struct {
    uint64_t mark;               /* TOTALS_MARK in a shared block */
    _Atomic(uint64_t) processes; /* that called BLAS */
    _Atomic(uint64_t) served, served_in_part;
    _Atomic(uint64_t) verified, different;
    _Atomic(int64_t) saved_ns;    /* after what the misses cost */
    _Atomic(uint64_t) most_bytes; /* in one process */
    atomic_bool warned_of_folder;
    FasterTotals faster[FASTER_STRIPES];
} CacheTotals;

/* From the cache, and by faster ways. */
uint64_t totals_served(const CacheTotals *totals);

/* A descriptor for a new shared block, or -1 with errno set. */
int totals_create(void);

enum { TOTALS_LINE_BYTES = 256 };

/* The closing line. Safe in a signal handler where the text has TOTALS_LINE_BYTES of room. */
void totals_describe(const CacheTotals *totals, bool estimates_saving, Text *line);

#endif
