#include "miner/analysis/reuse/cache_curve.h"

#include "miner/base/memory.h"
#include "miner/base/total.h"

#include <math.h>
#include <stdlib.h>

enum { BIN_BITS = 5 }; /* 32 bins to a doubling */

static uint64_t bin_of(uint64_t bytes) {
    unsigned dropped = 63 - BIN_BITS - (unsigned)__builtin_clzll(bytes | 1U << BIN_BITS);
    return 1 + ((uint64_t)dropped << BIN_BITS) + (bytes >> dropped);
}

void cache_curve_add(CacheCurve *curve, CacheSize distance) {
    MapEntry *bin = map_entry(&curve->bins, bin_of(distance.bytes));
    if (bin->number == 0) {
        curve->points = with_room(curve->points, curve->count, sizeof *curve->points);
        curve->points[curve->count++] = (CachePoint){0};
        bin->number = curve->count;
    }
    CachePoint *point = &curve->points[bin->number - 1];
    point->size.bytes = larger(point->size.bytes, distance.bytes);
    point->size.results = larger(point->size.results, distance.results);
    point->hits++;
}

static int by_rising_size(const void *left, const void *right) {
    return order_of(((const CachePoint *)left)->size.bytes,
                    ((const CachePoint *)right)->size.bytes);
}

void cache_curve_finish(CacheCurve *curve) {
    map_free(&curve->bins);
    if (curve->count > 1) {
        qsort(curve->points, curve->count, sizeof *curve->points, by_rising_size);
    }
    for (size_t i = 1; i < curve->count; i++) {
        CachePoint *point = &curve->points[i];
        point->hits += point[-1].hits;
        point->size.results = larger(point->size.results, point[-1].size.results);
    }
}

void cache_curve_scale(CacheCurve *curve, double factor) {
    for (size_t i = 0; i < curve->count; i++) {
        CacheSize *size = &curve->points[i].size;
        size->bytes = (uint64_t)fmin(factor * (double)size->bytes, 0x1p63);
        size->results = (uint64_t)fmin(factor * (double)size->results, 0x1p63);
    }
}

const CachePoint *cache_curve_reaching(const CacheCurve *curve, double share) {
    for (size_t i = 0; i < curve->count; i++) {
        double all_hits = (double)curve->points[curve->count - 1].hits;
        if ((double)curve->points[i].hits >= share * all_hits - 1e-9) {
            return &curve->points[i];
        }
    }
    return NULL;
}

void cache_curve_free(CacheCurve *curve) {
    free(curve->points);
    map_free(&curve->bins);
    *curve = (CacheCurve){0};
}
