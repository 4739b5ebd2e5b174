/* What a rewrite saves where one call's row shows the waste. */
#ifndef OPSCOPE_MINER_ANALYSIS_FLOW_SINGLE_H
#define OPSCOPE_MINER_ANALYSIS_FLOW_SINGLE_H

#include "miner/analysis/reuse/estimate.h"

/* The most specific kind alone, for a call that is no repeat. Its shares are 0 where there is none.
 */
Claim claim_of_call(Routine routine, const CallRecord *call);

/* For this share of its rows or columns, which equal others. Their results must be copied out. */
Claim claim_of_copies(Routine routine, const CallRecord *call, double share);

#endif
