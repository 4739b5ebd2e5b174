/* Quantities as people read them. Each comes back by value, for use as a printf argument. */
#ifndef OPSCOPE_MINER_BASE_UNITS_H
#define OPSCOPE_MINER_BASE_UNITS_H

#include <stdint.h>

typedef struct {
    char text[40];
} Quantity;

Quantity show_count(uint64_t count);   /* 12,345 */
Quantity show_flops(double flops);     /* 105 MFLOP */
Quantity show_bytes(double bytes);     /* 256 KiB */
Quantity show_seconds(double seconds); /* 1.52 ms */

/* 32% or 0.4%, and never 0% or 100% for a share that only rounds to it. */
Quantity show_share(double share);

/* 1.84 or 12: how many times as fast a run is without this share of it, which is under 1. */
Quantity show_speedup(double saved_share);

/* "48% to 52%", or one share where both read the same. */
Quantity show_range(double low, double high);

/* "1 call" or "12,345 calls", for a noun of up to 11 letters. */
Quantity show_counted(uint64_t count, const char *noun);

/* "s" unless the count is 1. */
const char *plural(uint64_t count);

#endif
