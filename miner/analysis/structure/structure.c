#include "miner/analysis/structure/structure.h"

#include <math.h>

const char *const signal_names[SIGNAL_COUNT] = {"density",  "rank",      "rank_side",
                                                "outlier",  "kurtosis",  "hist_top",
                                                "distinct", "adj_ratio", "pos_cv"};

const char *const exploit_names[EXPLOIT_COUNT] = {"",    "sparse",        "low-rank",   "outliers",
                                                  "lut", "coherent-rows", "positional", "dense"};

static const double SPARSE_DENSITY = 0.5;
static const double LOW_RANK_SHARE = 0.25;
static const double OUTLIER_RATIO = 6, OUTLIER_KURTOSIS = 20, FULL_OUTLIER_RATIO = 30;
static const double LUT_TOP_SHARE = 0.25, LUT_ELEMENTS = 1024;
static const double COHERENT_RATIO = 0.5;
static const double POSITIONAL_CV = 0.75, FULL_POSITIONAL_CV = 3;
/* Among fewer elements, what only helps to quantize shows by chance. */
static const double FEWEST_ELEMENTS = 64;
/* The row energies of plain noise vary by sqrt(2 / columns). */
static const double POSITIONAL_OVER_NOISE = 1.5;

static void average_add(Average *average, double value) {
    if (isfinite(value)) {
        average->sum += value;
        average->count++;
    }
}

static double average_of(Average average) {
    return average.count > 0 ? average.sum / (double)average.count : NAN;
}

static void add_histogram(StructureTally *tally, Series counts) {
    double total = 0;
    double top = 0;
    for (size_t i = 0; i < counts.count; i++) {
        total += counts.values[i];
        top = fmax(top, counts.values[i]);
    }
    if (total > 0) {
        average_add(&tally->signals[SIGNAL_HIST_TOP], top / total);
        for (size_t i = 0; i < SKETCH_BINS; i++) {
            average_add(&tally->bins[i], i < counts.count ? counts.values[i] / total : 0);
        }
    }
}

void structure_add(StructureTally *tally, const SketchRecord *record) {
    static const struct {
        Signal signal;
        Stat stat;
    } copied[] = {
        {SIGNAL_RANK, STAT_RANK},         {SIGNAL_RANK_SIDE, STAT_RANK_SIDE},
        {SIGNAL_OUTLIER, STAT_OUTLIER},   {SIGNAL_KURTOSIS, STAT_KURTOSIS},
        {SIGNAL_DISTINCT, STAT_DISTINCT}, {SIGNAL_ADJ_RATIO, STAT_ADJ_RATIO},
        {SIGNAL_POS_CV, STAT_POS_CV},
    };
    const double *stats = record->sketch.stats;
    tally->sketches++;
    for (size_t i = 0; i < sizeof copied / sizeof *copied; i++) {
        average_add(&tally->signals[copied[i].signal], stats[copied[i].stat]);
    }
    average_add(&tally->signals[SIGNAL_DENSITY], stats[STAT_NNZ] / stats[STAT_SEEN]);
    average_add(&tally->offset_share,
                stats[STAT_MEAN] * stats[STAT_MEAN] * stats[STAT_SEEN] / stats[STAT_SUMSQ]);
    average_add(&tally->elements, stats[STAT_SEEN]);
    average_add(&tally->columns, (double)role_columns(record->shape, record->role));
    add_histogram(tally, record->sketch.series[SERIES_HIST]);
    tally->nans += fmax(0, stats[STAT_NAN]);
    tally->infinities += fmax(0, stats[STAT_INF]);
    double max_abs = fmax(fabs(stats[STAT_MIN]), fabs(stats[STAT_MAX]));
    tally->has_range |= !isnan(max_abs);
    tally->max_abs = fmax(tally->max_abs, max_abs);
}

/* A comparison with NaN is false, which skips the rule of a missing signal. */
static void choose_exploit(Structure *structure, const StructureTally *tally, Precision precision) {
    double elements = average_of(tally->elements);
    bool quantize = may_quantize(precision);
    /* Unrelated rows are alike as far as they share a mean. */
    double coherent_ratio = COHERENT_RATIO * (1 - fmax(0, average_of(tally->offset_share)));
    const double *signals = structure->signals;
    double rank_share = signals[SIGNAL_RANK] / signals[SIGNAL_RANK_SIDE];
    bool few_values = signals[SIGNAL_DISTINCT] <= LUT_VALUES && elements >= LUT_ELEMENTS;
    /* The zeros that ReLU leaves fill one bin, and say nothing of the other values. */
    double crowding = signals[SIGNAL_HIST_TOP] - fmax(0, 1 - signals[SIGNAL_DENSITY]);
    const struct {
        bool applies;
        double strength;
    } rules[EXPLOIT_COUNT] = {
        [EXPLOIT_UNKNOWN] = {structure->sketches == 0, 0},
        [EXPLOIT_SPARSE] = {signals[SIGNAL_DENSITY] < SPARSE_DENSITY, 1 - signals[SIGNAL_DENSITY]},
        [EXPLOIT_LOW_RANK] = {rank_share <= LOW_RANK_SHARE, 1 - rank_share},
        [EXPLOIT_OUTLIERS] = {quantize && (signals[SIGNAL_OUTLIER] > OUTLIER_RATIO ||
                                           signals[SIGNAL_KURTOSIS] > OUTLIER_KURTOSIS),
                              signals[SIGNAL_OUTLIER] / FULL_OUTLIER_RATIO},
        [EXPLOIT_LUT] = {(quantize && crowding > LUT_TOP_SHARE) || few_values,
                         signals[SIGNAL_HIST_TOP]},
        [EXPLOIT_COHERENT_ROWS] = {quantize && signals[SIGNAL_ADJ_RATIO] < coherent_ratio,
                                   1 - signals[SIGNAL_ADJ_RATIO]},
        [EXPLOIT_POSITIONAL] = {quantize && signals[SIGNAL_POS_CV] > POSITIONAL_CV,
                                signals[SIGNAL_POS_CV] / FULL_POSITIONAL_CV},
        [EXPLOIT_DENSE] = {true, 0},
    };
    while (!rules[structure->exploit].applies) {
        structure->exploit++;
    }
    structure->strength = fmin(1, fmax(0, rules[structure->exploit].strength));
}

static bool may_be_chance(const Structure *structure, const StructureTally *tally) {
    double noise = POSITIONAL_OVER_NOISE * sqrt(2 / average_of(tally->columns));
    return (structure->exploit > EXPLOIT_LOW_RANK &&
            average_of(tally->elements) < FEWEST_ELEMENTS) ||
           (structure->exploit == EXPLOIT_POSITIONAL && structure->signals[SIGNAL_POS_CV] < noise);
}

Structure structure_judge(const StructureTally *tally, Precision precision) {
    Structure structure = {.sketches = tally->sketches,
                           .max_abs = tally->has_range ? tally->max_abs : NAN,
                           .nans = (uint64_t)fmin(tally->nans, 0x1p63),
                           .infinities = (uint64_t)fmin(tally->infinities, 0x1p63)};
    for (Signal signal = 0; signal < SIGNAL_COUNT; signal++) {
        structure.signals[signal] = average_of(tally->signals[signal]);
    }
    for (size_t i = 0; i < SKETCH_BINS; i++) {
        structure.hist[i] = average_of(tally->bins[i]);
    }
    choose_exploit(&structure, tally, precision);
    structure.worth_ranking = structure.exploit != EXPLOIT_UNKNOWN &&
                              structure.exploit != EXPLOIT_DENSE &&
                              !may_be_chance(&structure, tally);
    return structure;
}
