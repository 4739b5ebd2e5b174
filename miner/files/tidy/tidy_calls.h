/* The calls of a tidy trace. All are gathered before any is mined, since its rows may be in any
 * order. */
#ifndef OPSCOPE_MINER_FILES_TIDY_TIDY_CALLS_H
#define OPSCOPE_MINER_FILES_TIDY_TIDY_CALLS_H

#include "miner/analysis/pass/mining.h"

/* One row. `field` is a Stat, or STAT_COUNT plus a SeriesKind. */
typedef struct {
    uint32_t field;
    uint32_t index;
    double value;
} TidyValue;

typedef struct {
    uint64_t elements;
    TidyValue *values;
    size_t count;
} TidyOperand;

/* The calls that share a `site` cell, whatever their labels. */
typedef struct {
    bool is_listed;      /* in the .sites file */
    double listed_flops; /* per call */
    double calls;
    double terms; /* the sum of M * K * N */
} TidyName;

typedef struct {
    Site *site;
    const TidyName *name;
    uint64_t run; /* numbered as they appear */
    uint64_t step;
    uint64_t line; /* of its first row */
    Shape shape;
    TidyOperand operands[ROLE_COUNT];
} TidyCall;

/* Reorders the calls and their values, and hands them to the analyses. Returns how many rows said
 * again what another had said. */
uint64_t tidy_mine_calls(TidyCall *calls, size_t count, bool steps_rise, Mining *mining);

#endif
