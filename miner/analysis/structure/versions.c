#include "miner/analysis/structure/versions.h"

#include "miner/base/memory.h"

#include <math.h>

enum { LARGEST_CYCLE = 256 };

static const double STATIONARY_VARIATION = 1e-4;

void versions_change(Versions *versions, uint64_t digest) {
    versions->latest = digest;
    if (map_find(&versions->seen, digest)) {
        versions->returns++;
        return;
    }
    map_entry(&versions->seen, digest);
    versions->last_new = versions->calls;
    if (++versions->count == MOST_VERSIONS) {
        map_free(&versions->seen);
    }
}

void versions_add_norm(Versions *versions, double l1) {
    if (isfinite(l1)) {
        double step = l1 - versions->norm_mean;
        versions->norm_mean += step / (double)++versions->norms;
        versions->norm_squares += step * (l1 - versions->norm_mean);
    }
}

static bool stands_still(const Versions *versions) {
    if (versions->norms < 2) {
        return versions->count == 1;
    }
    double deviation = sqrt(versions->norm_squares / (double)versions->norms);
    return deviation == 0 || deviation < STATIONARY_VARIATION * fabs(versions->norm_mean);
}

Motion versions_motion(const Versions *versions) {
    if (versions->calls < 2) {
        return versions->calls == 0 ? MOTION_UNKNOWN : MOTION_SINGLE;
    }
    if (stands_still(versions)) {
        return MOTION_STATIONARY;
    }
    /* Weights in training come back between updates too, but new ones keep arriving. */
    bool settled = 2 * versions->last_new <= versions->calls;
    bool cycles = versions->count <= LARGEST_CYCLE && versions->returns >= versions->count;
    return cycles && settled ? MOTION_CYCLING : MOTION_DRIFTING;
}

const char *motion_name(Motion motion) {
    static const char *const names[] = {"", "", "stationary", "cycling", "drifting"};
    return names[motion];
}

void versions_free(Versions *versions) {
    map_free(&versions->seen);
}
