/* Two runs side by side, site by site. */
#ifndef OPSCOPE_MINER_CHECK_COMPARISON_H
#define OPSCOPE_MINER_CHECK_COMPARISON_H

#include "miner/check/change.h"

typedef struct {
    Change *changes; /* the largest change in FLOPs first */
    size_t count;
    size_t kind_counts[CHANGE_KIND_COUNT];
    Amounts totals; /* without the ignored sites */
    StringSet unused_patterns;
    size_t unlisted; /* sites that are ignored because only one side lists their routine */
} Comparison;

/* The baseline may be NULL. The findings must outlive the comparison. */
void compare(const Findings *const sides[SIDE_COUNT], const StringSet *ignored_patterns,
             Comparison *comparison);
void comparison_free(Comparison *comparison);

#endif
