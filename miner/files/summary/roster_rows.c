#include "miner/files/summary/roster_rows.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "core/trace/detail.h"
#include "miner/base/rank_list.h"
#include "miner/files/rows/layout.h"
#include "miner/files/summary/summary_products.h"

#include <stdio.h>

static bool read_pair(Span detail, const char *key, uint64_t *number, Error *error) {
    Text value = {0};
    bool read = find_number(detail, key, &value, number, error);
    text_free(&value);
    return read;
}

static bool has_pair(Span detail, const char *key) {
    Text value = {0};
    bool found = detail_find(detail, key, &value);
    text_free(&value);
    return found;
}

static bool read_world_size(Span detail, const char *key, Roster *roster, Error *error) {
    uint64_t size = 0;
    bool read = read_pair(detail, key, &size, error);
    roster->world_size = size > roster->world_size ? size : roster->world_size;
    return read;
}

static bool read_exit(Span detail, ExitStatus *exit, Error *error) {
    return read_pair(detail, "status", &exit->status, error) &&
           read_pair(detail, "signal", &exit->signal, error);
}

bool read_traced_run(Span detail, uint64_t process, uint64_t file, Roster *roster, TracedRun *run,
                     Error *error) {
    Text value = {0};
    bool is_named = detail_find(detail, "run", &value);
    run->identity = nonzero(fingerprint_bytes(is_named ? 0 : file, text_span(&value)));
    if (detail_find(detail, "rank", &value)) {
        run->identity = nonzero(fingerprint_bytes(run->identity, text_span(&value)));
        roster->has_ranks = true;
    }
    (void)snprintf(run->rank, sizeof run->rank, "%s", text_string(&value));
    text_free(&value);
    roster_add_processes(roster, is_named ? fingerprint_bytes(process, detail) : 0, 1, 0);
    return read_world_size(detail, "ranks", roster, error);
}

bool add_working_run(const TracedRun *run, Roster *roster, Error *error) {
    if (run->rank[0]) {
        string_set_add(&roster->ranks, run->rank);
    }
    return roster_add_runs(roster, run->identity, 1, error);
}

bool read_traced_exit(Span detail, const TracedRun *run, Roster *roster, Error *error) {
    Failure ending = {.runs = 1};
    if (run->rank[0]) {
        string_set_add(&ending.ranks, run->rank);
    }
    bool read = read_exit(detail, &ending.exit, error) &&
                roster_add_exit(roster, run->identity, &ending, error);
    string_set_free(&ending.ranks);
    return read;
}

bool read_summary_roster(Span detail, uint64_t processes, Roster *roster, uint64_t *identity,
                         Error *error) {
    Member member = summary_member(detail, 0);
    bool is_timed = has_pair(detail, "began");
    bool names_ranks = has_pair(detail, "ranks");
    uint64_t row = fingerprint_bytes(0, detail);
    uint64_t repeated;
    if (!read_pair(detail, "repeated", &repeated, error)) {
        return false;
    }
    roster_add_processes(roster, is_timed || names_ranks ? row : 0, processes,
                         repeated < processes ? repeated : processes);
    roster->has_ranks |= member.is_rank || names_ranks;
    roster->is_partial |= !has_pair(detail, "runs");
    /* Without times, two runs give the same bytes. */
    *identity = is_timed ? row : 0;
    *identity = member.run != 0 && !member.is_rank ? member.run : *identity;
    uint64_t runs;
    return read_pair(detail, "runs", &runs, error) &&
           roster_add_runs(roster, *identity, runs, error) &&
           rank_list_decode(detail, "ranks", &roster->ranks, error) &&
           read_world_size(detail, "world_size", roster, error);
}

bool read_summary_failure(Span detail, uint64_t identity, Roster *roster, Error *error) {
    Failure failure = {0};
    bool read = read_exit(detail, &failure.exit, error) &&
                read_pair(detail, "runs", &failure.runs, error) &&
                ((failure.runs > 0 && (failure.exit.status || failure.exit.signal)) ||
                 fail(error, "the failure row lacks its runs, or its status or signal")) &&
                rank_list_decode(detail, "ranks", &failure.ranks, error) &&
                roster_add_exit(roster, identity, &failure, error);
    string_set_free(&failure.ranks);
    return read;
}

void encode_roster(const Roster *roster, Text *detail) {
    if (roster->repeated_processes > 0) {
        detail_add_number(detail, "repeated", roster->repeated_processes);
    }
    if (roster->is_partial) {
        return;
    }
    detail_add(detail, "runs", digits_of(roster->runs).text);
    rank_list_encode(&roster->ranks, "ranks", detail);
    if (roster->world_size > 0) {
        detail_add_number(detail, "world_size", roster->world_size);
    }
}

void encode_failure(const Failure *failure, Text *detail) {
    ExitStatus exit = failure->exit;
    detail_add_number(detail, exit.signal ? "signal" : "status",
                      exit.signal ? exit.signal : exit.status);
    detail_add_number(detail, "runs", failure->runs);
    rank_list_encode(&failure->ranks, "ranks", detail);
}
