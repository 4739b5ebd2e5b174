/* The run that a trace's process belongs to: who took part, when, and how it ended. */
#ifndef OPSCOPE_MINER_FILES_TRACE_TRACED_RUN_H
#define OPSCOPE_MINER_FILES_TRACE_TRACED_RUN_H

#include "core/files/launcher.h"
#include "miner/analysis/pass/mining.h"

typedef struct {
    Member member;
    uint64_t identity;     /* in the roster */
    char rank[RANK_BYTES]; /* may be empty */
    RunClock *clock;       /* NULL where the trace has no clocks */
} TracedRun;

/* From a process row, which it counts. */
bool read_traced_run(const TraceRow *row, Mining *mining, TracedRun *run, Error *error);

/* At a process's first call that does work. */
bool add_working_run(const TracedRun *run, Roster *roster, Error *error);

/* From a run row. */
bool read_traced_exit(Span detail, const TracedRun *run, Roster *roster, Error *error);

/* In nanoseconds since 1970; 0 for a row that has none. */
static inline uint64_t time_of(const TracedRun *run, const TraceRow *row) {
    return row->start > 0 ? run->member.began + row->start : 0;
}

/* Makes the run last until the row's time. */
static inline void extend_run(const TracedRun *run, const TraceRow *row) {
    if (run->clock) {
        run_clock_reach(run->clock, time_of(run, row));
    }
}

#endif
