#include "miner/findings/hot_shapes.h"

#include "core/content/fingerprint.h"

#include <stdlib.h>

static double stored_elements(Routine routine, Shape shape) {
    double m = (double)shape.m;
    double k = (double)shape.k;
    double n = (double)shape.n;
    switch (traits_of(routine)->form) {
    case FORM_NONE: /* the matrix, and any right-hand sides with their solutions */
        return m * k + 2 * m * n;
    case FORM_GENERAL:
    case FORM_RANK_1:
        return m * k + k * n + m * n;
    case FORM_RANK_K:
        return m * k + m * (m + 1) / 2;
    case FORM_RANK_2K:
        return 2 * m * k + m * (m + 1) / 2;
    default: /* one triangle, on either side of an m by n matrix */
        return k * (k + 1) / 2 + 2 * m * n;
    }
}

static void measure(HotShape *hot, const Findings *findings) {
    const CountRecord *sum = &hot->sum;
    double flops = (double)sum->flops;
    double bytes = (double)sum->calls * stored_elements(hot->routine, sum->shape) *
                   (double)element_size(hot->routine.precision);
    hot->seconds = (double)sum->ns / 1e9;
    hot->cost_share = findings_cost_share(findings, flops, hot->seconds);
    hot->gflops = sum->ns > 0 ? flops / (double)sum->ns : NAN;
    hot->intensity = flops / bytes;
    hot->memory_bound = hot->intensity < findings->mining->options.ridge;
}

static int by_falling_cost(const void *left, const void *right) {
    const HotShape *a = left;
    const HotShape *b = right;
    int order = FALLING(a->cost_share, b->cost_share);
    order = order ? order : shape_order(&a->sum, &b->sum);
    return order ? order : (int)routine_number(a->routine) - (int)routine_number(b->routine);
}

static void add_site(HotShapes *shapes, Map *positions, const Site *site) {
    for (size_t i = 0; i < site->shapes.count; i++) {
        const CountRecord *calls = &site->shapes.items[i];
        MapEntry *position =
            map_entry(positions, fingerprint_shape(routine_number(site->routine) << SHAPE_SIDES |
                                                       calls->varying,
                                                   calls->shape));
        if (position->number == 0) {
            shapes->items = with_room(shapes->items, shapes->count, sizeof *shapes->items);
            shapes->items[shapes->count++] = (HotShape){
                site->routine, .sum = {.shape = calls->shape, .varying = calls->varying}};
            position->number = shapes->count;
        }
        count_record_add(&shapes->items[position->number - 1].sum, calls);
    }
}

HotShapes hot_shapes(const Findings *findings, const char *site) {
    HotShapes shapes = {allocate(1, sizeof(HotShape)), 0};
    Map positions = {0};
    for (size_t i = 0; i < findings->site_count; i++) {
        if (finding_matches(&findings->sites[i], site) &&
            !is_timed_only(findings->sites[i].site->routine)) {
            add_site(&shapes, &positions, findings->sites[i].site);
        }
    }
    map_free(&positions);
    for (size_t i = 0; i < shapes.count; i++) {
        measure(&shapes.items[i], findings);
    }
    qsort(shapes.items, shapes.count, sizeof *shapes.items, by_falling_cost);
    return shapes;
}

const char *bound_name(const HotShape *shape) {
    return shape->memory_bound ? "memory" : "compute";
}
