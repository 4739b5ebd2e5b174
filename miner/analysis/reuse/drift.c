#include "miner/analysis/reuse/drift.h"

#include "miner/base/memory.h"

#include <math.h>
#include <stdlib.h>

enum { WINDOW_CALLS = UINT8_MAX + 1, SLOT_BITS = 11 };

static void add_pair(const Factors *now, const Factors *before, Role moving, DriftTally *tally) {
    if (now->digests[moving] == before->digests[moving]) {
        tally->pairs++;
        return;
    }
    double distance = sample_distance(&now->samples[moving], &before->samples[moving]);
    if (!isnan(distance)) {
        tally->distance += distance;
        tally->pairs++;
        tally->changed_pairs++;
    }
}

void drift_add(DriftHistory *history, const CallRecord *call, DriftTally tallies[FACTOR_COUNT]) {
    if (!history->latest) {
        history->latest = allocate(FACTOR_COUNT << SLOT_BITS, sizeof *history->latest);
    }
    const Factors *now = call->factors;
    uint8_t place = (uint8_t)history->count;
    for (Role fixed = 0; fixed < FACTOR_COUNT; fixed++) {
        uint64_t slot =
            ((now->digests[fixed] ^ now->form) * 0x9e3779b97f4a7c15U) >> (64 - SLOT_BITS);
        uint8_t *latest = &history->latest[(size_t)fixed << SLOT_BITS | slot];
        if (*latest < history->count) {
            const PastCall *before = &history->calls[*latest];
            /* Across calls that were only counted, the distance is that of many steps. */
            bool successive = call->weight == 0 || call->burst == before->burst;
            if (before->factors.digests[fixed] == now->digests[fixed] &&
                before->factors.form == now->form && successive) {
                Role moving = other_factor(fixed);
                add_pair(now, &before->factors, moving, &tallies[moving]);
            }
        }
        *latest = place;
    }
    if (history->count < WINDOW_CALLS) {
        history->calls = with_room(history->calls, history->count, sizeof *history->calls);
    }
    history->calls[place].factors = *now;
    history->calls[place].burst = call->burst;
    history->count++;
}

Role drifting_factor(const DriftTally tallies[FACTOR_COUNT]) {
    return tallies[ROLE_RHS].changed_pairs > tallies[ROLE_LHS].changed_pairs ? ROLE_RHS : ROLE_LHS;
}

void drift_free(DriftHistory *history) {
    free(history->calls);
    free(history->latest);
    *history = (DriftHistory){0};
}
