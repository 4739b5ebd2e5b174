/* Which site of the baseline is which site of this run? */
#ifndef OPSCOPE_MINER_CHECK_MATCHING_H
#define OPSCOPE_MINER_CHECK_MATCHING_H

#include "miner/check/change.h"

/* Equal for sites with the same routine and label whose paths go through the same functions and
 * file names, whatever the lines, offsets and folders. Never 0. */
uint64_t lineless_key(const Site *site);

typedef struct {
    Change *items;
    size_t count;
} Changes;

/* Puts every site in one change, and sets only the changes' `sides`. The caller frees `items`. */
Changes match_sites(const Findings *const sides[SIDE_COUNT]);

#endif
