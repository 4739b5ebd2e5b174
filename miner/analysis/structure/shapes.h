/* Which shapes are multiplied, and at what cost? */
#ifndef OPSCOPE_MINER_ANALYSIS_STRUCTURE_SHAPES_H
#define OPSCOPE_MINER_ANALYSIS_STRUCTURE_SHAPES_H

#include "core/base/map.h"
#include "miner/analysis/call_record.h"

/* A zeroed one is empty. */
typedef struct {
    CountRecord *items;
    size_t count;
    size_t latest;
    Map positions; /* shape -> index + 1 */
} ShapeCounts;

void shape_counts_add(ShapeCounts *shapes, const CountRecord *calls);

/* Compares two CountRecords for qsort: by falling FLOPs, or time where they have none, then by
 * shape. */
int shape_order(const void *left, const void *right);

/* Puts the most FLOPs first. Nothing may be added afterwards. */
void shape_counts_sort(ShapeCounts *shapes);

void shape_counts_free(ShapeCounts *shapes);

#endif
