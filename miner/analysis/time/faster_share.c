#include "miner/analysis/time/faster_share.h"

static size_t class_of(uint64_t flops) {
    return (size_t)(63 - __builtin_clzll(flops | 1)) * FLOP_CLASSES / 64;
}

void faster_shares_add(FasterShares *shares, const CallRecord *call) {
    const CallDetail *detail = &call->detail;
    if (detail->faster_percent > 0) {
        size_t class = class_of(call->flops);
        Level least = detail->needs_equivalent ? LEVEL_EQUIVALENT : LEVEL_ROUNDING;
        shares->classes[class].flops += (float)call->flops;
        for (Level level = least; level < LEVEL_COUNT; level++) {
            shares->classes[class].saved_flops[level] +=
                (float)call->flops * (float)(100 - detail->faster_percent) / 100;
        }
    }
}

double faster_saved_ns(const FasterShares *shares, const ShapeCounts *shapes, Level level) {
    double ns = 0;
    for (size_t i = 0; i < shapes->count; i++) {
        const CountRecord *calls = &shapes->items[i];
        size_t class = class_of(calls->calls ? (uint64_t)(calls->flops / calls->calls) : 0);
        if (shares->classes[class].flops > 0) {
            ns += (double)calls->ns * shares->classes[class].saved_flops[level] /
                  shares->classes[class].flops;
        }
    }
    return ns;
}
