/* How many repeats would an LRU cache of results catch, by its size? */
#ifndef OPSCOPE_MINER_ANALYSIS_REUSE_CACHE_CURVE_H
#define OPSCOPE_MINER_ANALYSIS_REUSE_CACHE_CURVE_H

#include "core/base/map.h"
#include "miner/analysis/reuse/recency.h"

/* An LRU cache of `size` has exactly `hits` hits. */
typedef struct {
    CacheSize size;
    uint64_t hits;
} CachePoint;

/* Reuse distances in bins 3% wide, each of which keeps its largest. Zeroed is empty. */
typedef struct {
    CachePoint *points;
    size_t count;
    Map bins; /* bin -> index + 1 */
} CacheCurve;

void cache_curve_add(CacheCurve *curve, CacheSize distance);

/* Turns the bins into points of rising size and hits. Nothing may be added afterwards. */
void cache_curve_finish(CacheCurve *curve);

/* Multiplies the sizes of a finished curve. */
void cache_curve_scale(CacheCurve *curve, double factor);

/* The first point with this share of all hits, or NULL for an empty curve. */
const CachePoint *cache_curve_reaching(const CacheCurve *curve, double share);

void cache_curve_free(CacheCurve *curve);

#endif
