#include "miner/analysis/time/elapsed.h"

#include "miner/base/memory.h"

#include <math.h>
#include <stdlib.h>

/* A run is cut into this many equal steps, to count the threads that work in each. */
enum { STEPS = 1024 };

/* The time between two readings of a thread's clock. */
typedef struct {
    Interval interval;
    double call_ns;
    RunStep votes;
    double running_ns, delayed_ns;
} ClockPeriod;

struct ThreadClock {
    RunClock *run;
    Map ns_by_tally;
    Tally *latest_tally;
    MapEntry *latest_entry;
    uint64_t read_at;
    ClockDetail reading; /* the latest */
    ClockPeriod open;    /* since then */
    ClockPeriod *periods;
    size_t period_count;
};

RunClock *elapsed_run(Elapsed *elapsed, uint64_t key, uint64_t began) {
    RunClock *run = map_item(&elapsed->runs, key, sizeof *run);
    if (run->interval.start == 0 || began < run->interval.start) {
        run->interval.start = began;
    }
    run_clock_reach(run, began);
    return run;
}

ThreadClock *run_clock_add_thread(RunClock *run) {
    ThreadClock *thread = allocate(1, sizeof *thread);
    thread->run = run;
    run->threads = with_room(run->threads, run->thread_count, sizeof(ThreadClock *));
    run->threads[run->thread_count++] = thread;
    return thread;
}

static void vote(RunStep *step, const Tally *tally, double ns) {
    if (step->leader == tally) {
        step->lead += ns;
    } else {
        step->leader = ns > step->lead ? tally : step->leader;
        step->lead = fabs(step->lead - ns);
    }
}

void thread_clock_add_calls(ThreadClock *thread, Tally *tally, uint64_t ns, uint64_t end) {
    if (tally != thread->latest_tally) {
        thread->latest_tally = tally;
        thread->latest_entry = map_entry(&thread->ns_by_tally, (uintptr_t)tally);
    }
    thread->latest_entry->real += (double)ns;
    thread->open.call_ns += (double)ns;
    vote(&thread->open.votes, tally, (double)ns);
    thread->open.interval.end = larger(end, thread->open.interval.end);
}

static void close_period(ThreadClock *thread) {
    Interval *interval = &thread->open.interval;
    interval->start = thread->read_at ? thread->read_at : thread->run->interval.start;
    interval->end = interval->end > interval->start ? interval->end : interval->start + 1;
    run_clock_reach(thread->run, interval->end);
    thread->periods = with_room(thread->periods, thread->period_count, sizeof(ClockPeriod));
    thread->periods[thread->period_count++] = thread->open;
    thread->open = (ClockPeriod){0};
}

void thread_clock_add_reading(ThreadClock *thread, uint64_t at, const ClockDetail *reading) {
    if (thread->read_at > 0) {
        thread->open.interval.end = at;
        thread->open.running_ns =
            fmax(0, (double)reading->running_ns - (double)thread->reading.running_ns);
        thread->open.delayed_ns =
            fmax(0, (double)reading->delayed_ns - (double)thread->reading.delayed_ns);
        close_period(thread);
    }
    thread->read_at = at;
    thread->reading = *reading;
}

/* A period's place in its run, in steps. */
typedef struct {
    double from, to;
} StepRange;

static StepRange steps_of(const ClockPeriod *period, Interval run) {
    double scale = STEPS / fmax(1, length_of(run));
    return (StepRange){scale * length_of((Interval){run.start, period->interval.start}),
                       fmin(STEPS, scale * length_of((Interval){run.start, period->interval.end}))};
}

static double overlap(StepRange steps, size_t step) {
    return fmin(steps.to, (double)step + 1) - fmax(steps.from, (double)step);
}

static void add_load(const ThreadClock *thread, double working[STEPS]) {
    for (size_t i = 0; i < thread->period_count; i++) {
        const ClockPeriod *period = &thread->periods[i];
        StepRange steps = steps_of(period, thread->run->interval);
        double busy_ns = fmax(period->call_ns, period->running_ns + period->delayed_ns);
        for (size_t step = (size_t)steps.from; (double)step < steps.to; step++) {
            working[step] += overlap(steps, step) * busy_ns / fmax(1, length_of(period->interval));
        }
    }
}

/* What a second of a period's calls adds to the run. */
static double weight_of(StepRange steps, const double working[STEPS]) {
    double sum = 0;
    for (size_t step = (size_t)steps.from; (double)step < steps.to; step++) {
        sum += overlap(steps, step) / fmax(1, working[step]);
    }
    return steps.to > steps.from ? sum / (steps.to - steps.from) : 1;
}

static void add_to_timeline(Elapsed *elapsed, const ClockPeriod *period, StepRange fine,
                            double ns) {
    StepRange range = {fine.from * RUN_STEPS / STEPS, fine.to * RUN_STEPS / STEPS};
    for (size_t step = (size_t)range.from; (double)step < range.to && range.to > range.from;
         step++) {
        double part = ns * overlap(range, step) / (range.to - range.from);
        elapsed->steps[step].run_ns += part;
        vote(&elapsed->steps[step], period->votes.leader, part);
    }
}

static void credit_sites(Elapsed *elapsed, const ThreadClock *thread, const double working[STEPS]) {
    double call_ns = 0;
    double run_ns = 0;
    double delayed_ns = 0;
    for (size_t i = 0; i < thread->period_count; i++) {
        const ClockPeriod *period = &thread->periods[i];
        call_ns += period->call_ns;
        StepRange steps = steps_of(period, thread->run->interval);
        double added_ns = period->call_ns * weight_of(steps, working);
        run_ns += added_ns;
        add_to_timeline(elapsed, period, steps, added_ns);
        /* A delay falls into a call as often as the thread is in one. */
        delayed_ns +=
            period->call_ns * period->delayed_ns / fmax(1, period->running_ns + period->delayed_ns);
    }
    for (MapEntry *entry = NULL; call_ns > 0 && (entry = map_next(&thread->ns_by_tally, entry));) {
        Tally *tally = (Tally *)(uintptr_t)entry->key;
        tally->run_ns += entry->real * run_ns / call_ns;
        tally->delayed_ns += entry->real * delayed_ns / call_ns;
    }
}

static void finish_run(Elapsed *elapsed, RunClock *run) {
    for (size_t i = 0; i < run->thread_count; i++) {
        if (run->threads[i]->open.call_ns > 0) {
            close_period(run->threads[i]);
        }
    }
    double working[STEPS] = {0};
    for (size_t i = 0; i < run->thread_count; i++) {
        add_load(run->threads[i], working);
    }
    for (size_t i = 0; i < run->thread_count; i++) {
        credit_sites(elapsed, run->threads[i], working);
    }
}

static int by_start(const void *left, const void *right) {
    return order_of(((const Interval *)left)->start, ((const Interval *)right)->start);
}

static double length_of_union(Interval *intervals, size_t count) {
    qsort(intervals, count, sizeof *intervals, by_start);
    double length = 0;
    uint64_t reached = 0;
    for (const Interval *next = intervals; next < intervals + count; next++) {
        length += length_of((Interval){larger(next->start, reached), next->end});
        reached = larger(next->end, reached);
    }
    return length;
}

void elapsed_finish(Elapsed *elapsed) {
    Interval *intervals = allocate(elapsed->runs.count, sizeof *intervals);
    size_t count = 0;
    for (MapEntry *entry = NULL; (entry = map_next(&elapsed->runs, entry));) {
        RunClock *run = entry->pointer;
        finish_run(elapsed, run);
        intervals[count++] = run->interval;
        elapsed->span_ns += fmax(run->span_ns, length_of(run->interval));
    }
    elapsed->program_ns = length_of_union(intervals, count);
    elapsed->began = count > 0 ? intervals[0].start : 0;
    elapsed->is_unknown |= elapsed->program_ns == 0;
    free(intervals);
    elapsed_free(elapsed);
}

void elapsed_free(Elapsed *elapsed) {
    for (MapEntry *entry = NULL; (entry = map_next(&elapsed->runs, entry));) {
        RunClock *run = entry->pointer;
        for (size_t i = 0; i < run->thread_count; i++) {
            map_free(&run->threads[i]->ns_by_tally);
            free(run->threads[i]->periods);
            free(run->threads[i]);
        }
        free((void *)run->threads);
    }
    map_free_with_pointers(&elapsed->runs);
}
