#include "miner/analysis/reuse/near.h"

#include "miner/base/memory.h"

#include <math.h>
#include <stdlib.h>

/* The most that a place can be, and the narrowest cell that keeps cell numbers in range. */
static const double FARTHEST = 2;
static const double NARROWEST_CELL = 1e-15;

/* The cosine between a sample and a fixed direction. A sample that moves by d changes it by at
 * most 2d over its length. */
static Location locate_factor(const Sample *sample, double tolerance) {
    /* A unit vector without equal parts, which constant or one-hot operands would tie on. */
    static const double direction[SAMPLE_VALUES] = {0.31,  -0.17, 0.23,  0.11,  -0.37, 0.29,
                                                    -0.07, 0.19,  0.33,  -0.27, 0.13,  -0.21,
                                                    0.35,  0.15,  -0.25, 0.30};
    enum { LANES = 4 };
    double scale = 1 / sample->norm;
    double along[LANES] = {0};
    double squares[LANES] = {0};
    for (size_t i = 0; i < SAMPLE_VALUES; i += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            double value = sample->values[i + lane] * scale;
            along[lane] += value * direction[i + lane];
            squares[lane] += value * value;
        }
    }
    double inverse_length = 1 / sqrt((squares[0] + squares[2]) + (squares[1] + squares[3]));
    double cosine = ((along[0] + along[2]) + (along[1] + along[3])) * inverse_length;
    /* A zero or non-finite factor matches only its exact copy, which adds nothing either. */
    return fabs(cosine) <= 1 ? (Location){cosine, 2 * tolerance * inverse_length} : (Location){0};
}

static Location locate(NearIndex *index, const Factors *call, double tolerance) {
    Location sum = {0};
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        uint64_t factor = call->digests[role] ^ call->form;
        if (index->count == 0 || index->located[role] != factor) {
            index->located[role] = factor;
            index->locations[role] = locate_factor(&call->samples[role], tolerance);
        }
        sum.place += index->locations[role].place;
        sum.reach += index->locations[role].reach;
    }
    return sum;
}

/* Most candidates are far off in their first few values already. */
static bool is_plainly_far(const Sample *now, const Sample *before, double tolerance) {
    enum { GLANCE = 4 };
    double sum = 0;
    for (size_t i = 0; i < GLANCE; i++) {
        sum += fabs(now->values[i] - before->values[i]);
    }
    return sum > 2 * tolerance * now->norm && now->norm > 0;
}

static bool is_near(const Factors *call, const Factors *anchor, double tolerance) {
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        const Sample *now = &call->samples[role];
        const Sample *before = &anchor->samples[role];
        if (call->digests[role] != anchor->digests[role] &&
            (is_plainly_far(now, before, tolerance) ||
             !(sample_distance(now, before) <= tolerance))) {
            return false;
        }
    }
    return call->form == anchor->form;
}

static int64_t cell_of(double place, double cells_per_unit) {
    double bounded = place < -FARTHEST ? -FARTHEST : place;
    return (int64_t)(((bounded > FARTHEST ? FARTHEST : bounded) + FARTHEST) * cells_per_unit);
}

static bool search_cell(const NearIndex *index, int64_t cell, const Factors *call, Location at,
                        double tolerance) {
    uint64_t expired = index->count > NEAR_WINDOW ? index->count - NEAR_WINDOW : 0;
    for (uint64_t number = index->cells[cell % NEAR_CELLS]; number > expired;) {
        size_t slot = (number - 1) % NEAR_WINDOW;
        if (fabs(index->links[slot].place - at.place) <= at.reach &&
            is_near(call, &index->anchors[slot], tolerance)) {
            return true;
        }
        number = index->links[slot].older;
    }
    return false;
}

bool near_match_or_add(NearIndex *index, const Factors *call, double tolerance) {
    if (!index->cells) {
        index->cells = allocate(NEAR_CELLS, sizeof *index->cells);
    }
    double cells_per_unit = 1 / (4 * tolerance + NARROWEST_CELL);
    Location at = locate(index, call, tolerance);
    int64_t first = cell_of(at.place - at.reach, cells_per_unit);
    int64_t last = cell_of(at.place + at.reach, cells_per_unit);
    for (int64_t cell = first; cell <= last && cell < first + NEAR_CELLS; cell++) {
        if (search_cell(index, cell, call, at, tolerance)) {
            return true;
        }
    }
    if (index->count < NEAR_WINDOW) {
        index->anchors = with_room(index->anchors, index->count, sizeof *index->anchors);
        index->links = with_room(index->links, index->count, sizeof *index->links);
    }
    uint64_t *newest = &index->cells[cell_of(at.place, cells_per_unit) % NEAR_CELLS];
    size_t slot = index->count % NEAR_WINDOW;
    index->anchors[slot] = *call;
    index->links[slot] = (NearLink){at.place, *newest};
    *newest = ++index->count;
    return false;
}

void near_free(NearIndex *index) {
    free(index->anchors);
    free(index->links);
    free(index->cells);
    *index = (NearIndex){0};
}
