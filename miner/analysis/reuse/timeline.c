#include "miner/analysis/reuse/timeline.h"

static void halve(Timeline *timeline) {
    Timeline coarser = {.count = (timeline->count + 1) / 2, .shift = timeline->shift + 1};
    for (size_t i = 0; i < timeline->count; i++) {
        coarser.steps[i / 2].flops += timeline->steps[i].flops;
        coarser.steps[i / 2].reusable_flops += timeline->steps[i].reusable_flops;
    }
    *timeline = coarser;
}

void timeline_add(Timeline *timeline, uint64_t stands_for, TimelineStep call) {
    uint64_t earlier_calls = timeline->calls;
    while (earlier_calls >> timeline->shift >= TIMELINE_STEPS) {
        halve(timeline);
    }
    timeline->calls = earlier_calls + stands_for;
    size_t index = earlier_calls >> timeline->shift;
    timeline->steps[index].flops += call.flops;
    timeline->steps[index].reusable_flops += call.reusable_flops;
    timeline->count = index < timeline->count ? timeline->count : index + 1;
}
