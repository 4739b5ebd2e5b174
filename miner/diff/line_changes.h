/* What each of the user's lines did before an edit, and after it. */
#ifndef OPSCOPE_MINER_DIFF_LINE_CHANGES_H
#define OPSCOPE_MINER_DIFF_LINE_CHANGES_H

#include "miner/check/change.h"

typedef struct {
    bool is_present;
    const Frame *frame; /* NULL for an empty stack */
    uint64_t calls;
    Total flops;
    double seconds;
} LineWork;

typedef struct {
    LineWork sides[SIDE_COUNT];
} LineChange;

typedef enum { TIMES_NONE, TIMES_OF_CALLS, TIMES_OF_RUN } KnownTimes;

typedef struct {
    const Findings *sides[SIDE_COUNT];
    KnownTimes times;  /* that both sides have */
    LineChange *lines; /* whose calls or FLOPs differ, the largest change first */
    size_t count;
    LineChange unchanged; /* the sum of the others */
    LineChange total;
    size_t unlisted; /* sites that are left out because only one side lists their routine */
} Difference;

/* The findings must outlive it. The caller frees `lines`. */
Difference difference_of(const Findings *const sides[SIDE_COUNT]);

static inline double seconds_rise(const LineChange *line) {
    return line->sides[SIDE_CURRENT].seconds - line->sides[SIDE_BASELINE].seconds;
}

static inline double flops_rise(const LineChange *line) {
    return (double)line->sides[SIDE_CURRENT].flops - (double)line->sides[SIDE_BASELINE].flops;
}

#endif
