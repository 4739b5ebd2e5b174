/* Do a site's matrices have a pattern that its routine ignores? Only some calls are checked, and
 * each of those speaks for the time since the one before. */
#ifndef OPSCOPE_MINER_ANALYSIS_STRUCTURE_PATTERNS_H
#define OPSCOPE_MINER_ANALYSIS_STRUCTURE_PATTERNS_H

#include "core/content/pattern.h"
#include "miner/analysis/call_record.h"

/* Checked calls that are alike. */
typedef struct {
    uint64_t calls;
    double ns;
    /* Of the one with most FLOPs, and among those with the largest extent. */
    Shape shape;
    uint64_t flops, extent;
    Role role;
} PatternCalls;

/* A zeroed one is empty. */
typedef struct {
    PatternCalls checked;
    PatternCalls with[PATTERN_COUNT];
    PatternCalls symmetric, positive;
} Patterns;

/* `site_ns` is the site's time so far, with this call's. */
void patterns_add(Patterns *patterns, const CallRecord *call, double site_ns);

#endif
