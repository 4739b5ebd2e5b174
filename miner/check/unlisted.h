/* Where two runs were recorded with different lists of routines, any call of a routine that only
 * one lists, or inside one, is left out of both. */
#ifndef OPSCOPE_MINER_CHECK_UNLISTED_H
#define OPSCOPE_MINER_CHECK_UNLISTED_H

#include "miner/check/change.h"

/* Marks such changes as ignored, and returns how many it marked. Both sides are present. */
size_t leave_out_unlisted(const Findings *const sides[SIDE_COUNT], Change *changes, size_t count);

#endif
