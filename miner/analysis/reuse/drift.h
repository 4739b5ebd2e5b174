/* How far does one factor move from call to call while the other stands still? */
#ifndef OPSCOPE_MINER_ANALYSIS_REUSE_DRIFT_H
#define OPSCOPE_MINER_ANALYSIS_REUSE_DRIFT_H

#include "miner/analysis/call_record.h"
#include "miner/analysis/tally.h"

typedef struct {
    Factors factors;
    uint64_t burst;
} PastCall;

/* A site's last 256 calls, found by either factor, since one line may serve many layers in turn.
 * A zeroed one is empty. */
typedef struct {
    PastCall *calls; /* a ring */
    uint8_t *latest; /* per factor, from a digest to its last place in the ring */
    uint64_t count;
} DriftHistory;

void drift_add(DriftHistory *history, const CallRecord *call, DriftTally tallies[FACTOR_COUNT]);

/* The factor that changed in more pairs. */
Role drifting_factor(const DriftTally tallies[FACTOR_COUNT]);

void drift_free(DriftHistory *history);

#endif
