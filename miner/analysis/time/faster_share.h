/* What share of a site's time would opscope-run's faster ways save? The shim has put the calls that
 * it looked at to the ways' own rules. Those speak for the site's other calls of about their size.
 */
#ifndef OPSCOPE_MINER_ANALYSIS_TIME_FASTER_SHARE_H
#define OPSCOPE_MINER_ANALYSIS_TIME_FASTER_SHARE_H

#include "core/call/services.h"
#include "miner/analysis/structure/shapes.h"

enum { FLOP_CLASSES = 16 };

/* A zeroed one is empty. */
typedef struct {
    struct {
        float flops, saved_flops[LEVEL_COUNT];
    } classes[FLOP_CLASSES];
} FasterShares;

void faster_shares_add(FasterShares *shares, const CallRecord *call);

/* Of these calls, with all the ways up to a level. */
double faster_saved_ns(const FasterShares *shares, const ShapeCounts *shapes, Level level);

#endif
