/* Which site of the baseline is which site of this run? */
#ifndef OPSCOPE_MINER_CHECK_MATCHING_H
#define OPSCOPE_MINER_CHECK_MATCHING_H

#include "miner/check/comparison.h"

/* Equal for sites with the same routine and label whose paths go through the same functions and
 * file names, whatever the lines, offsets and folders. Never 0. */
uint64_t lasting_key(const Site *site);

/* Fills `changes` and `count`, with every site in one change. Sets only the changes' `sides`. */
void match_sites(const Findings *const sides[SIDE_COUNT], Comparison *comparison);

#endif
