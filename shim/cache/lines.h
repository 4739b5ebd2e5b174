/* Multiplying only the new rows or columns of a gemm, and equal ones once. A line that is computed
 * in other company can differ in its last bits. */
#ifndef OPSCOPE_SHIM_CACHE_LINES_H
#define OPSCOPE_SHIM_CACHE_LINES_H

#include "shim/cache/keys.h"
#include "shim/cache/line_plan.h"

/* Writes the product, and counts the lines that were not multiplied. False, with nothing written,
 * where memory is short. */
bool lines_serve(Keys *keys, const LinePlan *plan, Effects *effects, uint64_t *skipped);

#endif
