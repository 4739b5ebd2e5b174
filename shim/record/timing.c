#include "shim/record/timing.h"

/* Two readings of the clock take about 1% of this. */
enum { ALWAYS_TIMED_NS = 4000, FIRST_TIMED_CALLS = 16, TIMED_ONE_IN = 16 };

/* Two elements of one row or column lie less than a stride apart. */
static bool is_beside(const char *vector, const char *previous, int64_t stride) {
    uintptr_t distance = (uintptr_t)vector - (uintptr_t)previous;
    return distance != 0 && (distance < (uintptr_t)stride || -distance < (uintptr_t)stride);
}

static Walk walk_of(ThreadSite *site, Routine routine, const TimedSizes *sizes) {
    VectorOperation operation = traits_of(routine)->operation;
    int64_t element = (int64_t)element_size(routine.precision);
    if (operation == OPERATION_COPY) {
        return sizes->strides[0] == 0 && sizes->strides[1] == element ? WALK_FILL : WALK_PLAIN;
    }
    bool is_column = false;
    for (size_t i = 0; (operation == OPERATION_DOT || operation == OPERATION_COMPLEX_DOT) && i < 2;
         i++) {
        is_column |= sizes->strides[i] > element &&
                     is_beside(sizes->vectors[i], site->latest_vectors[i], sizes->strides[i]);
        site->latest_vectors[i] = sizes->vectors[i];
    }
    return is_column ? WALK_COLUMNS : WALK_PLAIN;
}

static uint64_t elements_of(Shape shape) {
    return shape.m * shape.k;
}

Timing timing_before(Thread *thread, ThreadSite *site, Routine routine, const TimedSizes *sizes) {
    interludes_arrive(&thread->interludes, &thread->recorder, site);
    uint64_t elements = elements_of(sizes->shape);
    uint64_t ns = call_rate_ns(*call_rate_of(&thread->rates, site, elements), elements);
    uint64_t calls = site->budget.calls++;
    return (Timing){.site = site,
                    .shape = sizes->shape,
                    .walk = walk_of(site, routine, sizes),
                    .is_timed = ns == 0 || ns >= ALWAYS_TIMED_NS || calls < FIRST_TIMED_CALLS ||
                                scramble(calls) % TIMED_ONE_IN == 0,
                    .call_ns = thread->interludes.call_ns};
}

void timing_after(Thread *thread, const Timing *timing, uint64_t end) {
    ThreadSite *site = timing->site;
    uint64_t elements = elements_of(timing->shape);
    CallRate *rate = call_rate_of(&thread->rates, site, elements);
    uint64_t ns = call_rate_ns(*rate, elements);
    if (timing->is_timed) {
        ns = without_clock(thread, end - timing->start);
        call_rate_note(rate, elements, ns);
    }
    uint64_t inner_ns = thread->interludes.call_ns - timing->call_ns;
    uint64_t own_ns = ns > inner_ns ? ns - inner_ns : 0;
    interludes_leave(&thread->interludes, site, own_ns);
    CounterKey key = {{.m = size_class_of(elements)}, site->flow.id, COUNTER_TIMED + timing->walk};
    recorder_count(&thread->recorder, site->site, &site->counter, &key, timing->shape, 0, own_ns);
}
