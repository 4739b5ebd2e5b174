/* Finding the stretches of a sequence in which a pattern repeats back to back. */
#ifndef OPSCOPE_MINER_ANALYSIS_STRUCTURE_PERIODS_H
#define OPSCOPE_MINER_ANALYSIS_STRUCTURE_PERIODS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LONGEST_PERIOD = 4096 };

/* Holds its pattern twice or more, and cannot be extended. The pattern is no repetition itself. */
typedef struct {
    size_t start, end;
    size_t period;
    bool nested; /* inside a longer stretch */
} Stretch;

/* By rising period. The caller frees `items`. */
typedef struct {
    Stretch *items;
    size_t count;
} Stretches;

Stretches find_stretches(const uint64_t *tokens, size_t count);

/* A digest that is the same wherever the cycle of the pattern starts. */
uint64_t cycle_key(const uint64_t *pattern, size_t period);

#endif
