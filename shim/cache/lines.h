/* Multiplying only the new rows or columns of a gemm, and equal ones once. A line that is computed
 * in other company can differ in its last bits. */
#ifndef OPSCOPE_SHIM_CACHE_LINES_H
#define OPSCOPE_SHIM_CACHE_LINES_H

#include "shim/cache/keys.h"
#include "shim/cache/line_plan.h"

typedef struct {
    bool is_written;  /* false where too few lines are known, or memory is short */
    bool is_misled;   /* the plan's probes promised more */
    uint64_t skipped; /* lines that were not multiplied */
    uint64_t multiplying_ns;
    Effects effects;
} LineOutcome;

LineOutcome lines_serve(Keys *keys, const LinePlan *plan);

#endif
