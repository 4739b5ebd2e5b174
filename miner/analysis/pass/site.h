/* A call path, a routine and a label, with what all processes did there. */
#ifndef OPSCOPE_MINER_ANALYSIS_PASS_SITE_H
#define OPSCOPE_MINER_ANALYSIS_PASS_SITE_H

#include "core/trace/frame.h"
#include "miner/analysis/reuse/cache_curve.h"
#include "miner/analysis/reuse/estimate.h"
#include "miner/analysis/reuse/timeline.h"
#include "miner/analysis/structure/patterns.h"
#include "miner/analysis/structure/shapes.h"
#include "miner/analysis/structure/structure.h"
#include "miner/analysis/structure/versions.h"
#include "miner/analysis/tally.h"
#include "miner/analysis/time/faster_share.h"
#include "miner/analysis/time/surroundings.h"

/* Calls of level 1 that go through their vectors alike. */
typedef struct {
    double calls, elements, ns;
} WalkTally;

typedef struct Site {
    Stack stack;
    Routine routine;
    char *label;
    uint64_t key; /* a digest of those three */

    Tally tally; /* whole once mining has finished */
    Estimator estimator;
    CacheCurve cache;
    ShapeCounts shapes;
    Timeline timeline;
    StructureTally structure[ROLE_COUNT];
    Versions versions[ROLE_COUNT];
    Patterns patterns;
    FasterShares faster;
    uint64_t services[SERVICE_COUNT]; /* its calls under opscope-run, as far as the trace says */
    WalkTally walks[WALK_COUNT];
    struct {
        double ns, calls;
    } brief; /* between its calls and those just before, where they come in quick succession */

    const Library *library; /* the first that it was seen to call; or NULL */
    uint64_t threads;       /* the most that it had there; 0 where unknown */

    /* The site that computed most of this one's foreign repeats first, by majority vote. */
    const struct Site *source;
    uint64_t source_lead;

    uint64_t latest_team, latest_worker; /* for the tally's `is_shared` */
} Site;

/* Casts votes for its source, or joins another vote that has this lead. */
static inline void site_add_source(Site *site, const Site *source, uint64_t lead) {
    if (site->source == source) {
        site->source_lead += lead;
    } else if (lead > site->source_lead || !site->source) {
        site->source = source;
        site->source_lead = lead - site->source_lead;
    } else {
        site->source_lead -= lead;
    }
}

#endif
