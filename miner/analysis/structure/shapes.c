#include "miner/analysis/structure/shapes.h"

#include "core/content/fingerprint.h"
#include "miner/base/memory.h"

#include <stdlib.h>

void shape_counts_add(ShapeCounts *shapes, const CountRecord *calls) {
    const CountRecord *latest = shapes->count > 0 ? &shapes->items[shapes->latest] : NULL;
    if (!latest || !same_shape(latest->shape, calls->shape) || latest->varying != calls->varying) {
        MapEntry *position =
            map_entry(&shapes->positions, fingerprint_shape(calls->varying, calls->shape));
        if (position->number == 0) {
            shapes->items = with_room(shapes->items, shapes->count, sizeof *shapes->items);
            shapes->items[shapes->count++] =
                (CountRecord){.shape = calls->shape, .varying = calls->varying};
            position->number = shapes->count;
        }
        shapes->latest = position->number - 1;
    }
    count_record_add(&shapes->items[shapes->latest], calls);
}

int shape_order(const void *left, const void *right) {
    const CountRecord *a = left;
    const CountRecord *b = right;
    int order = order_of(b->flops, a->flops);
    order = order || a->flops > 0 ? order : order_of(b->ns, a->ns);
    order = order ? order : order_of(a->shape.m, b->shape.m);
    order = order ? order : order_of(a->shape.k, b->shape.k);
    order = order ? order : order_of(a->shape.n, b->shape.n);
    return order ? order : order_of(a->varying, b->varying);
}

void shape_counts_sort(ShapeCounts *shapes) {
    if (shapes->count > 1) {
        qsort(shapes->items, shapes->count, sizeof *shapes->items, shape_order);
    }
    map_free(&shapes->positions);
}

void shape_counts_free(ShapeCounts *shapes) {
    free(shapes->items);
    map_free(&shapes->positions);
    *shapes = (ShapeCounts){0};
}
