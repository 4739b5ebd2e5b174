/* Factors that may stay as they are, by key. They lie side by side in one array: thousands of small
 * blocks in the host's heap would slow the host's own allocations. */
#ifndef OPSCOPE_SHIM_DETECT_FIXED_FACTORS_H
#define OPSCOPE_SHIM_DETECT_FIXED_FACTORS_H

#include "core/base/map.h"

#include <stdbool.h>

/* With the latest call that had it. */
typedef struct {
    uint64_t key;
    uint64_t call;    /* its number among the examined ones */
    uint64_t varying; /* the digest of its other factor */
    uint64_t lines;   /* the other factor's rows or columns; 0 where it was not digested */
    uint64_t slice_count;
    bool came_again;
    uint64_t slices[];
} FixedFactor;

/* A zeroed one is empty. */
typedef struct {
    Map offsets;
    char *bytes;
    size_t length, capacity;
} FixedFactors;

/* Makes room to add so many, and to give each its slices. It moves the others. */
bool fixed_factors_make_room(FixedFactors *factors, size_t count, uint64_t slice_count);

FixedFactor *fixed_factors_find(const FixedFactors *factors, uint64_t key);

/* Zeroed, with no slices; NULL when memory runs out. */
FixedFactor *fixed_factors_add(FixedFactors *factors, uint64_t key);

/* Moves one that has no slices to a place with room for them. */
FixedFactor *fixed_factors_give_slices(FixedFactors *factors, FixedFactor *fixed, uint64_t count);

/* May spare those that came again. Returns how many slices are left. */
uint64_t fixed_factors_forget(FixedFactors *factors, bool sparing);

void fixed_factors_free(FixedFactors *factors);

#endif
