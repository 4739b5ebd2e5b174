/* How long did the program take, and how much of that did each site's calls account for?
 *
 * Threads that work at the same time share the elapsed time between them: with two busy workers, a
 * second of calls is half a second of the run. */
#ifndef OPSCOPE_MINER_ANALYSIS_TIME_ELAPSED_H
#define OPSCOPE_MINER_ANALYSIS_TIME_ELAPSED_H

#include "core/base/map.h"
#include "core/trace/time_detail.h"
#include "miner/analysis/tally.h"

/* Times are in ns since 1970. */
typedef struct {
    uint64_t start, end;
} Interval;

static inline double length_of(Interval interval) {
    return interval.end > interval.start ? (double)(interval.end - interval.start) : 0;
}

typedef struct ThreadClock ThreadClock;

/* The processes that one command started, or one rank of an MPI job. */
typedef struct {
    Interval interval;
    double span_ns; /* for a summary: the lengths of its runs, summed */
    ThreadClock **threads;
    size_t thread_count;
} RunClock;

enum { RUN_STEPS = 120 };

/* One of the equal parts of a run. Several runs are laid over each other. */
typedef struct {
    double run_ns;       /* that calls add to it */
    const Tally *leader; /* of the site that took most of that, by majority vote; or NULL */
    double lead;
} RunStep;

/* A zeroed one is empty. */
typedef struct {
    Map runs;        /* key -> RunClock */
    bool is_unknown; /* some input does not say how long it took */
    /* Once finished: */
    uint64_t began;
    double program_ns; /* during which any run went on */
    double span_ns;    /* the lengths of the runs, summed, which each tally's run_ns is part of */
    RunStep steps[RUN_STEPS];
} Elapsed;

/* Made on first use, and owned by `elapsed`, as a thread's clock is. */
RunClock *elapsed_run(Elapsed *elapsed, uint64_t key, uint64_t began);
ThreadClock *run_clock_add_thread(RunClock *run);

static inline void run_clock_reach(RunClock *run, uint64_t time) {
    run->interval.end = larger(time, run->interval.end);
}

/* Calls at the site with this tally. `end` is 0 where it is unknown. */
void thread_clock_add_calls(ThreadClock *thread, Tally *tally, uint64_t ns, uint64_t end);

/* It comes after the calls that were made before it. */
void thread_clock_add_reading(ThreadClock *thread, uint64_t at, const ClockDetail *reading);

/* Adds to each tally's run_ns and delayed_ns, sets the totals, and frees the runs. */
void elapsed_finish(Elapsed *elapsed);

void elapsed_free(Elapsed *elapsed);

#endif
