/* What do a site's operands look like, and which specialised kernel would suit them? */
#ifndef OPSCOPE_MINER_ANALYSIS_STRUCTURE_STRUCTURE_H
#define OPSCOPE_MINER_ANALYSIS_STRUCTURE_STRUCTURE_H

#include "miner/analysis/call_record.h"

typedef enum {
    SIGNAL_DENSITY,
    SIGNAL_RANK,
    SIGNAL_RANK_SIDE,
    SIGNAL_OUTLIER,
    SIGNAL_KURTOSIS,
    SIGNAL_HIST_TOP,
    SIGNAL_DISTINCT,
    SIGNAL_ADJ_RATIO,
    SIGNAL_POS_CV,
    SIGNAL_COUNT
} Signal;

typedef enum {
    EXPLOIT_UNKNOWN, /* nothing was sketched */
    EXPLOIT_SPARSE,
    EXPLOIT_LOW_RANK,
    EXPLOIT_OUTLIERS,
    EXPLOIT_LUT,
    EXPLOIT_COHERENT_ROWS,
    EXPLOIT_POSITIONAL,
    EXPLOIT_DENSE,
    EXPLOIT_COUNT
} Exploit;

enum { LUT_VALUES = 64 }; /* the most distinct values that suggest a look-up table */

extern const char *const signal_names[SIGNAL_COUNT];
extern const char *const exploit_names[EXPLOIT_COUNT];

typedef struct {
    double sum;
    uint64_t count;
} Average;

/* The sketches of one operand of a site. A zeroed one is empty. */
typedef struct {
    uint64_t sketches;
    Average signals[SIGNAL_COUNT];
    Average elements; /* that were read */
    Average columns;
    Average bins[SKETCH_BINS];
    double nans, infinities;
    double max_abs;
    bool has_range;
    Average offset_share; /* of the elements' mean square, what their mean accounts for */
} StructureTally;

void structure_add(StructureTally *tally, const SketchRecord *record);

typedef struct {
    uint64_t sketches;
    double signals[SIGNAL_COUNT]; /* averages; NaN where the trace lacks one */
    Exploit exploit;
    double strength;
    bool worth_ranking;
    double hist[SKETCH_BINS]; /* shares; NaN where the trace lacks them */
    double max_abs;           /* NaN likewise */
    uint64_t nans, infinities;
} Structure;

/* Those who compute in double precision or with complex numbers want their digits. */
static inline bool may_quantize(Precision precision) {
    return element_size(precision) == sizeof(float);
}

Structure structure_judge(const StructureTally *tally, Precision precision);

#endif
