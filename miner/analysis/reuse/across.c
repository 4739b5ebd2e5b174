#include "miner/analysis/reuse/across.h"

#include "core/base/mix.h"
#include "miner/base/memory.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_CALLS = 1 << 15, MOST_HALVINGS = 63 };

static MapEntry *place_of(Across *across, const FirstCall *call) {
    return map_entry(&across->places, nonzero(mix(call->member.run, call->product)));
}

static void halve(Across *across) {
    size_t old_count = across->count;
    across->halvings++;
    across->count = 0;
    map_free(&across->places);
    for (size_t i = 0; i < old_count; i++) {
        if (across->calls[i].product <= across_limit(across)) {
            across->calls[across->count] = across->calls[i];
            place_of(across, &across->calls[i])->number = ++across->count;
        }
    }
}

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static void count_later(const Across *across, const FirstCall *first, const FirstCall *later) {
    uint64_t limit = least(across_limit(across), least(first->limit, later->limit));
    /* Both samples pick by content, so the sparser one decides whether a pair shows. */
    double weight = fmax(first->weight, later->weight) * 0x1p64 / ((double)limit + 1);
    WasteTally *waste = &later->tally->across;
    waste->calls += weight;
    waste->flops += weight * later->flops;
    if (!later->member.is_rank) {
        later->tally->worker_flops += weight * later->flops;
        later->tally->worker_error =
            hypot(later->tally->worker_error, 2 * sqrt(weight * (weight - 1)) * later->flops);
    }
    /* A result that was not ready would have to be waited for. Ranks wait for each other anyway. */
    if (first->end <= later->start && later->start < UINT64_MAX && !later->member.is_rank) {
        waste->ns += weight * later->own_ns;
    }
}

void across_add(Across *across, FirstCall call) {
    if (across->count == MOST_CALLS && across->halvings < MOST_HALVINGS) {
        halve(across);
    }
    if (call.product > across_limit(across)) {
        return;
    }
    MapEntry *place = place_of(across, &call);
    if (place->number == 0) {
        across->calls = with_room(across->calls, across->count, sizeof call);
        across->calls[across->count] = call;
        place->number = ++across->count;
        return;
    }
    FirstCall *first = &across->calls[place->number - 1];
    if (first->member.number == call.member.number) {
        return;
    }
    if (call.start < first->start) {
        count_later(across, &call, first);
        *first = call;
    } else {
        count_later(across, first, &call);
    }
}

void across_add_call(Across *across, const Member *member, Tally *tally, const CallRecord *call,
                     double own_share) {
    /* A call that only a burst has caught may well be a repeat in its own process. */
    if (call->product > across_limit(across) || member->run == 0 ||
        (call->weight > 0 && call->drawn == 0)) {
        return;
    }
    bool is_timed = member->began > 0 && call->start > 0;
    uint64_t start = member->began + call->start;
    across_add(across, (FirstCall){.product = call->product,
                                   .limit = UINT64_MAX,
                                   .member = *member,
                                   .tally = tally,
                                   .start = is_timed ? start : UINT64_MAX,
                                   .end = is_timed ? start + call->ns : UINT64_MAX,
                                   .weight = call->drawn > 0 ? (double)call->drawn : 1,
                                   .flops = (double)call->flops,
                                   .own_ns = own_share * (double)call->ns});
}

void across_free(Across *across) {
    free(across->calls);
    map_free(&across->places);
    *across = (Across){0};
}
