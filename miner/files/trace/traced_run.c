#include "miner/files/trace/traced_run.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "miner/files/rows/pairs.h"

#include <stdio.h>

bool read_traced_run(const TraceRow *row, Mining *mining, TracedRun *run, Error *error) {
    Pairs pairs = {.detail = row->detail, .error = error};
    uint64_t name = detail_digest(row->detail, "run");
    uint64_t rank = detail_digest(row->detail, "rank");
    Span rank_name = detail_value(row->detail, "rank");
    /* Each rank takes itself for a run. Runs with no name go by their file. */
    *run = (TracedRun){.member = {.run = rank ? RUN_OF_RANKS : name,
                                  .number = rank ? rank : mining->processes,
                                  .began = detail_integer(row->detail, "began", 10),
                                  .is_rank = rank != 0},
                       .identity = nonzero(mix(name ? name : mining->inputs.count, rank))};
    (void)snprintf(run->rank, sizeof run->rank, "%.*s", (int)rank_name.length, rank_name.data);
    if (run->member.began > 0) {
        run->clock = elapsed_run(&mining->elapsed, run->identity, run->member.began);
    }
    mining->elapsed.is_unknown |= !run->clock;
    Roster *roster = &mining->roster;
    roster->has_ranks |= run->member.is_rank;
    roster->world_size = larger(roster->world_size, pair_number(&pairs, "ranks"));
    roster_add_processes(roster, name ? fingerprint_bytes(row->process, row->detail) : 0, 1, 0);
    return !pairs.failed && add_count(&mining->processes, 1, "processes", error);
}

bool add_working_run(const TracedRun *run, Roster *roster, Error *error) {
    if (run->rank[0]) {
        string_set_add(&roster->ranks, run->rank);
    }
    return roster_add_runs(roster, run->identity, 1, error);
}

bool read_traced_exit(Span detail, const TracedRun *run, Roster *roster, Error *error) {
    Pairs pairs = {.detail = detail, .error = error};
    Failure ending = {.exit = {pair_number(&pairs, "status"), pair_number(&pairs, "signal")},
                      .runs = 1};
    if (run->rank[0]) {
        string_set_add(&ending.ranks, run->rank);
    }
    bool read = !pairs.failed && roster_add_exit(roster, run->identity, &ending, error);
    string_set_free(&ending.ranks);
    return read;
}
