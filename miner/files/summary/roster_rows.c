#include "miner/files/summary/roster_rows.h"

#include "core/content/fingerprint.h"
#include "miner/base/rank_list.h"
#include "miner/files/rows/pairs.h"

bool read_summary_roster(Span detail, const Member *member, Roster *roster, uint64_t *identity,
                         Error *error) {
    Pairs pairs = {.detail = detail, .error = error};
    bool is_timed = detail_has(detail, "began");
    bool names_ranks = detail_has(detail, "ranks");
    uint64_t row = fingerprint_bytes(0, detail);
    uint64_t processes = pair_number(&pairs, "processes");
    uint64_t repeated = pair_number(&pairs, "repeated");
    uint64_t runs = pair_number(&pairs, "runs");
    roster_add_processes(roster, is_timed || names_ranks ? row : 0, processes,
                         repeated < processes ? repeated : processes);
    roster->world_size = larger(roster->world_size, pair_number(&pairs, "world_size"));
    roster->has_ranks |= member->is_rank || names_ranks;
    roster->is_partial |= !detail_has(detail, "runs");
    /* Without times, two runs give the same bytes. */
    *identity = is_timed ? row : 0;
    *identity = member->run != 0 && !member->is_rank ? member->run : *identity;
    return !pairs.failed && roster_add_runs(roster, *identity, runs, error) &&
           rank_list_decode(detail, "ranks", &roster->ranks, error);
}

bool read_summary_failure(Span detail, uint64_t identity, Roster *roster, Error *error) {
    Pairs pairs = {.detail = detail, .error = error};
    Failure failure = {.exit = {pair_number(&pairs, "status"), pair_number(&pairs, "signal")},
                       .runs = pair_number(&pairs, "runs")};
    bool read = !pairs.failed &&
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
    detail_add_number(detail, "runs", roster->runs);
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
