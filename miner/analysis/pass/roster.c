#include "miner/analysis/pass/roster.h"

#include "core/base/mix.h"
#include "miner/base/rank_list.h"
#include "miner/base/total.h"
#include "miner/base/units.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_STATUS = 255, AS_PROCESS = 1 << 16, AS_RUN };

/* Orders failures, and stays below AS_PROCESS. */
static uint64_t code_of(ExitStatus exit) {
    return exit.signal * (MOST_STATUS + 1) + exit.status;
}

static bool is_new(Roster *roster, uint64_t identity, uint64_t role) {
    return identity == 0 || map_entry(&roster->seen, nonzero(mix(identity, role)))->number++ == 0;
}

void roster_add_processes(Roster *roster, uint64_t identity, uint64_t processes,
                          uint64_t repeated) {
    roster->repeated_processes += is_new(roster, identity, AS_PROCESS) ? repeated : processes;
}

bool roster_add_runs(Roster *roster, uint64_t identity, uint64_t runs, Error *error) {
    return !is_new(roster, identity, AS_RUN) || add_count(&roster->runs, runs, "runs", error);
}

static Failure *failure_of(Roster *roster, ExitStatus exit) {
    size_t place = 0;
    while (place < roster->failure_count && code_of(roster->failures[place].exit) < code_of(exit)) {
        place++;
    }
    if (place == roster->failure_count || code_of(roster->failures[place].exit) != code_of(exit)) {
        roster->failures = with_room(roster->failures, roster->failure_count, sizeof(Failure));
        memmove(roster->failures + place + 1, roster->failures + place,
                (roster->failure_count++ - place) * sizeof(Failure));
        roster->failures[place] = (Failure){.exit = exit};
    }
    return &roster->failures[place];
}

bool roster_add_exit(Roster *roster, uint64_t identity, const Failure *ending, Error *error) {
    ExitStatus exit = ending->exit;
    if (exit.status > MOST_STATUS || exit.signal > MOST_STATUS || (exit.status && exit.signal)) {
        return fail(error, "a run ends with either a status or a signal, of at most %d",
                    MOST_STATUS);
    }
    if (code_of(exit) == 0 || !is_new(roster, identity, code_of(exit))) {
        return true;
    }
    Failure *failure = failure_of(roster, exit);
    for (size_t i = 0; i < ending->ranks.count; i++) {
        string_set_add(&failure->ranks, ending->ranks.items[i]);
    }
    return add_count(&failure->runs, ending->runs, "runs", error);
}

uint64_t roster_failed_runs(const Roster *roster, ExitStatus exit) {
    for (size_t i = 0; i < roster->failure_count; i++) {
        if (code_of(roster->failures[i].exit) == code_of(exit)) {
            return roster->failures[i].runs;
        }
    }
    return 0;
}

void add_failure_phrase(const Failure *failure, Text *phrase) {
    if (failure->exit.signal) {
        text_format(phrase, "was ended by signal %" PRIu64, failure->exit.signal);
    } else {
        text_format(phrase, "ended with status %" PRIu64, failure->exit.status);
    }
    if (failure->ranks.count > 0) {
        text_add(phrase, " in ");
        add_rank_phrase(&failure->ranks, phrase);
    } else if (failure->runs > 1) {
        text_format(phrase, " in %s runs", show_count(failure->runs).text);
    }
}

void roster_free(Roster *roster) {
    for (size_t i = 0; i < roster->failure_count; i++) {
        string_set_free(&roster->failures[i].ranks);
    }
    free(roster->failures);
    string_set_free(&roster->ranks);
    map_free(&roster->seen);
    *roster = (Roster){0};
}
