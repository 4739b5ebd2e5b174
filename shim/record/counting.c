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
    if (__builtin_popcountll(site->shape_bits) >=
        (recorder->retirements > 0 ? FEWEST_SHAPE_BITS : MOST_SHAPE_BITS)) {
        return false;
    }
    site->shape_bits |= (uint64_t)1 << (shape_hash(shape) >> 58);
    return true;
}

void count_call(Thread *thread, ThreadSite *site, const Call *call, uint64_t ns) {
    Recorder *recorder = &thread->recorder;
    CounterKey key = {call->shape, site->flow.id, COUNTER_CALLS};
    if (recorder->early_retirements >= MOST_EARLY_RETIREMENTS) {
        key = (CounterKey){{0}, site->flow.id, COUNTER_SIZE_CLASS};
    } else if (!has_few_shapes(recorder, site, call->shape)) {
        key = (CounterKey){{.m = size_class_of(call->flops)}, site->flow.id, COUNTER_SIZE_CLASS};
    }
    recorder_count(recorder, site->site, &site->counter, &key, call->shape, call->flops, ns);
}
