/* Signs that a run did only a part of its work, though its traces are whole. */
#ifndef OPSCOPE_MINER_CHECK_MISSING_WORK_H
#define OPSCOPE_MINER_CHECK_MISSING_WORK_H

#include "miner/check/comparison.h"

/* Both add a printable sentence for each sign. The baseline may be NULL. */

/* `totals` are those of the two sides' comparison. */
void find_new_failures(const Findings *const sides[SIDE_COUNT], const Amounts *totals,
                       StringSet *sentences);
void find_missing_ranks(const Findings *const sides[SIDE_COUNT], StringSet *sentences);

#endif
