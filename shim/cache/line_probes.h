/* Guessing from a few elements of each whether a gemm's rows or columns have come before. */
#ifndef OPSCOPE_SHIM_CACHE_LINE_PROBES_H
#define OPSCOPE_SHIM_CACHE_LINE_PROBES_H

#include "shim/cache/ledger.h"

/* Sets the plan's variant to the factor whose lines vary, and its probe, distance and saved time.
 * Where both factors promise as much, it takes `preferred`. False where their lines take too little
 * time to be probed. */
bool probe_lines(const Call *call, uint64_t expected_ns, Role preferred, WayPlan *plan);

#endif
