#include "shim/record/counting.h"

enum {
    /* Of 64, each of which stands for the shapes with its number. About 32 shapes set the most. The
     * fewest hold once a thread has run out of counters. */
    MOST_SHAPE_BITS = 25,
    FEWEST_SHAPE_BITS = 4,
    /* After running out so often, and soon, it has one counter a site. */
    MOST_EARLY_RETIREMENTS = 3,
};

static bool has_few_shapes(const Recorder *recorder, ThreadSite *site, Shape shape) {
    if (site->shape_count >= (recorder->retirements > 0 ? FEWEST_SHAPE_BITS : MOST_SHAPE_BITS)) {
        return false;
    }
    uint64_t bit = (uint64_t)1 << (shape_hash(shape) >> 58);
    site->shape_count += !(site->shape_bits & bit);
    site->shape_bits |= bit;
    return true;
}

void count_call(Thread *thread, ThreadSite *site, const Call *call, uint64_t ns) {
    Recorder *recorder = &thread->recorder;
    CounterKey key = {call->shape, site->flow.id, COUNTER_CALLS};
    if (recorder->early_retirements >= MOST_EARLY_RETIREMENTS) {
        key = (CounterKey){{0}, site->flow.id, COUNTER_SIZE_CLASS};
    } else if (!has_few_shapes(recorder, site, call->shape)) {
        /* From one class to the next, the FLOPs grow fourfold. */
        uint64_t class = (uint64_t)__builtin_clzll(call->flops) / 2;
        key = (CounterKey){{.m = 1 + class}, site->flow.id, COUNTER_SIZE_CLASS};
    }
    recorder_count(recorder, site->site, &site->counter, &key, call->shape, call->flops, ns);
}
