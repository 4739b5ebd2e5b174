/* What a trace's rows say about runs and their time. */
#ifndef OPSCOPE_MINER_FILES_TRACE_TRACE_CLOCKS_H
#define OPSCOPE_MINER_FILES_TRACE_TRACE_CLOCKS_H

#include "miner/analysis/reuse/across.h"
#include "miner/analysis/time/elapsed.h"

/* What a process's `start` cells count from. Zeroed where the trace has no clocks. */
typedef struct {
    RunClock *run;
    uint64_t began;
} RunStart;

typedef struct {
    RunStart start;
    Map threads; /* thread -> ThreadClock, which the run owns */
} ProcessClocks;

/* These two take the pairs of a process row. `number` is the process's across all inputs. */
Member member_of(Span pairs, uint64_t number);
RunStart join_run(Elapsed *elapsed, const Member *member, Span pairs);

/* Makes the run last until the row's time, if it has one. */
void extend_run(RunStart start, const TraceRow *row);

/* For a row of the site with this tally. */
void clock_calls(ProcessClocks *clocks, Tally *tally, const TraceRow *row);

/* For a clock row. `value` is scratch space. */
bool read_clock(ProcessClocks *clocks, const TraceRow *row, Text *value, Error *error);

#endif
