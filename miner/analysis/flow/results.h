/* What becomes of a process's results? A product in the wrong order, or a needless inverse, shows
 * only once no later call has used it, so each waits among the latest few hundred. */
#ifndef OPSCOPE_MINER_ANALYSIS_FLOW_RESULTS_H
#define OPSCOPE_MINER_ANALYSIS_FLOW_RESULTS_H

#include "miner/analysis/reuse/estimate.h"

/* What the flow needs of a site. */
typedef struct {
    const Stack *stack;
    Routine routine;
    Estimator *estimator;
    Tally *tally;
} ResultSite;

typedef struct FollowedResult FollowedResult;

/* A zeroed one is empty. */
typedef struct {
    FollowedResult *ring;
    uint64_t first, end; /* of all that it has had */
} Results;

/* `is_claimed` where another finding claims some of the call. */
void results_add(Results *results, ResultSite site, const CallRecord *call, bool is_claimed);

/* Judges all that wait, and leaves it empty. */
void results_finish(Results *results);

/* Keeps a site's place as an example of the other end of this kind of waste. */
void note_partner(Tally *tally, KindId kind, const Stack *partner);

#endif
