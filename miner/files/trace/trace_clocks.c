#include "miner/files/trace/trace_clocks.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "core/trace/detail.h"
#include "miner/files/rows/layout.h"

#include <stdlib.h>

/* 0 where the process row names none. */
static uint64_t run_of(Span pairs) {
    Text value = {0};
    uint64_t run = detail_find(pairs, "run", &value) ? fingerprint_bytes(0, text_span(&value)) : 0;
    text_free(&value);
    return run;
}

Member member_of(Span pairs, uint64_t number) {
    Text value = {0};
    detail_find(pairs, "began", &value);
    Member member = {
        .run = run_of(pairs), .number = number, .began = strtoull(text_string(&value), NULL, 10)};
    /* Each rank that a launcher starts takes itself for a run. */
    if (detail_find(pairs, "rank", &value)) {
        member.is_rank = true;
        member.run = RUN_OF_RANKS;
        member.number = fingerprint_bytes(0, text_span(&value));
    }
    text_free(&value);
    return member;
}

RunStart join_run(Elapsed *elapsed, const Member *member, Span pairs) {
    if (member->began == 0) {
        elapsed->is_unknown = true;
        return (RunStart){0};
    }
    uint64_t key = nonzero(mix(run_of(pairs), member->is_rank ? member->number : 0));
    return (RunStart){elapsed_run(elapsed, key, member->began), member->began};
}

static uint64_t time_of(RunStart start, const TraceRow *row) {
    return row->start > 0 ? start.began + row->start : 0;
}

void extend_run(RunStart start, const TraceRow *row) {
    if (start.run) {
        run_clock_reach(start.run, time_of(start, row));
    }
}

static ThreadClock *clock_of(ProcessClocks *clocks, const TraceRow *row) {
    MapEntry *entry = map_entry(&clocks->threads, nonzero(row->thread));
    if (!entry->pointer) {
        entry->pointer = run_clock_add_thread(clocks->start.run);
    }
    return entry->pointer;
}

void clock_calls(ProcessClocks *clocks, Tally *tally, const TraceRow *row) {
    if (clocks->start.run) {
        uint64_t start = time_of(clocks->start, row);
        thread_clock_add_calls(clock_of(clocks, row), tally, row->ns,
                               start > 0 ? start + row->ns : 0);
    }
}

bool read_clock(ProcessClocks *clocks, const TraceRow *row, Text *value, Error *error) {
    ClockReading reading = {.at = time_of(clocks->start, row)};
    if (!find_number(row->detail, "running", value, &reading.running_ns, error) ||
        !find_number(row->detail, "delayed", value, &reading.delayed_ns, error)) {
        return false;
    }
    if (clocks->start.run) {
        thread_clock_add_reading(clock_of(clocks, row), reading);
    }
    return true;
}
