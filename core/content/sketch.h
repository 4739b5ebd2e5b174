/* The statistics of one operand that point to a specialised kernel. */
#ifndef OPSCOPE_CORE_CONTENT_SKETCH_H
#define OPSCOPE_CORE_CONTENT_SKETCH_H

#include "core/call/operand.h"

enum { SKETCH_BINS = 32, SKETCH_PROBES = 16, MOST_DISTINCT = 1024 };

/* Sums and counts cover the STAT_SEEN elements that were read. NaN and infinite elements are
 * counted, and are non-zero; they are zeros to rows, columns and rank, and absent from the rest.
 * Where a real number is needed, a complex one is its modulus with the sign of its real part. */
typedef enum {
    STAT_MIN,
    STAT_MAX,
    STAT_MEAN,
    STAT_L1,
    STAT_SUMSQ,
    STAT_NNZ,
    STAT_KURTOSIS,
    STAT_RANK,
    STAT_RANK_SIDE,
    STAT_DISTINCT, /* stops at MOST_DISTINCT */
    STAT_NAN,
    STAT_INF,
    STAT_SEEN, /* this and the rest have no place in a tidy trace */
    STAT_OUTLIER,
    STAT_POS_CV,
    STAT_ADJ_RATIO,
    STAT_COUNT
} Stat;

typedef enum {
    SERIES_HIST,        /* SKETCH_BINS counts over plus and minus the largest magnitude */
    SERIES_ELEMSIG,     /* SKETCH_PROBES elements, at places that depend on the shape alone */
    SERIES_CHAN_MAXABS, /* per column; this and the rest are the long ones */
    SERIES_POS_SUMSQ,   /* per row */
    SERIES_ADJ_SUMSQ,   /* per pair of adjacent rows */
    SERIES_COUNT
} SeriesKind;

typedef struct {
    double *values;
    size_t count; /* 0 where the sketch lacks it */
} Series;

/* Owns its series. */
typedef struct {
    double stats[STAT_COUNT]; /* NaN where unknown */
    Series series[SERIES_COUNT];
    bool continues; /* it holds only the next values of the long series of an earlier part */
} Sketch;

extern const char *const stat_names[STAT_COUNT];
extern const char *const series_names[SERIES_COUNT];

/* One that knows nothing. */
Sketch sketch_empty(void);
void sketch_free(Sketch *sketch);

/* Fills an empty sketch. Unless `whole`, it samples a large operand and leaves the long series
 * out. Uses little stack, may raise floating-point flags, and is false when memory runs out. */
bool sketch_take(const Operand *operand, bool whole, Sketch *sketch);

/* Sets outlier, pos_cv and adj_ratio from the long series. */
void sketch_derive(Sketch *sketch);

#endif
