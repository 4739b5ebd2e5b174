/* Comparing runs that different versions of the shim recorded. An unchanged program must pass, so
 * what only one version could see is left out. */
#ifndef OPSCOPE_MINER_CHECK_OLDER_FORMAT_H
#define OPSCOPE_MINER_CHECK_OLDER_FORMAT_H

#include "miner/check/change.h"

/* Marks such changes as ignored, and returns how many it marked. Both sides are present, and the
 * changes have their amounts. */
size_t leave_out_unseen(const Findings *const sides[SIDE_COUNT], Change *changes, size_t count);

#endif
