#include "core/content/sketch.h"

#include <math.h>
#include <stdlib.h>

const char *const stat_names[STAT_COUNT] = {
    "min",       "max",      "mean", "l1",  "sumsq", "nnz",     "kurtosis", "rank",
    "rank_side", "distinct", "nan",  "inf", "seen",  "outlier", "pos_cv",   "adj_ratio"};

const char *const series_names[SERIES_COUNT] = {"hist", "elemsig", "chan_maxabs", "pos_sumsq",
                                                "adj_sumsq"};

Sketch sketch_empty(void) {
    Sketch sketch = {0};
    for (Stat stat = 0; stat < STAT_COUNT; stat++) {
        sketch.stats[stat] = NAN;
    }
    return sketch;
}

void sketch_free(Sketch *sketch) {
    for (SeriesKind kind = 0; kind < SERIES_COUNT; kind++) {
        free(sketch->series[kind].values);
    }
    *sketch = sketch_empty();
}

/* NaN for an empty series. */
static double mean_of(Series series) {
    double sum = 0;
    for (size_t i = 0; i < series.count; i++) {
        sum += series.values[i];
    }
    return series.count > 0 ? sum / (double)series.count : NAN;
}

static double finite_or_unknown(double value) {
    return isfinite(value) ? value : NAN;
}

void sketch_derive(Sketch *sketch) {
    Series peaks = sketch->series[SERIES_CHAN_MAXABS];
    double highest = 0;
    for (size_t i = 0; i < peaks.count; i++) {
        highest = peaks.values[i] > highest ? peaks.values[i] : highest;
    }
    Series energies = sketch->series[SERIES_POS_SUMSQ];
    double energy = mean_of(energies);
    double spread = 0;
    for (size_t i = 0; i < energies.count; i++) {
        double deviation = energies.values[i] / energy - 1;
        spread += deviation * deviation;
    }
    double *stats = sketch->stats;
    stats[STAT_OUTLIER] = finite_or_unknown(highest / mean_of(peaks));
    stats[STAT_POS_CV] = energies.count ? __builtin_sqrt(spread / (double)energies.count) : NAN;
    stats[STAT_ADJ_RATIO] = finite_or_unknown(mean_of(sketch->series[SERIES_ADJ_SUMSQ]) / energy);
}
