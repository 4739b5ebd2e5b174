/* Who took part in an input, and how they ended. A run is one launched program, or one rank of it.
 */
#ifndef OPSCOPE_MINER_ANALYSIS_PASS_ROSTER_H
#define OPSCOPE_MINER_ANALYSIS_PASS_ROSTER_H

#include "core/base/error.h"
#include "miner/base/memory.h"

/* Both are 0 for success. */
typedef struct {
    uint64_t status, signal;
} ExitStatus;

/* The runs that failed in one way. */
typedef struct {
    ExitStatus exit;
    uint64_t runs;
    StringSet ranks;
} Failure;

/* A zeroed one is empty. */
typedef struct {
    uint64_t runs;       /* that did work */
    StringSet ranks;     /* of those */
    uint64_t world_size; /* the most ranks that a launcher announced; 0 where none did */
    bool has_ranks;
    bool is_partial;             /* an input gave only its number of processes */
    uint64_t repeated_processes; /* that an earlier input had too */
    Failure *failures;           /* sorted */
    size_t failure_count;
    Map seen;
} Roster;

/* Each takes a digest that is equal where an input has the same ones as an earlier input, so that
 * they count once; or 0 where that cannot be told. */
void roster_add_processes(Roster *roster, uint64_t identity, uint64_t processes, uint64_t repeated);
bool roster_add_runs(Roster *roster, uint64_t identity, uint64_t runs, Error *error);

/* Success adds nothing. `ranks` is copied. */
bool roster_add_exit(Roster *roster, uint64_t identity, const Failure *ending, Error *error);

/* How many runs failed in this way. */
uint64_t roster_failed_runs(const Roster *roster, ExitStatus exit);

/* "ended with status 1 in ranks 0-3" */
void add_failure_phrase(const Failure *failure, Text *phrase);

void roster_free(Roster *roster);

#endif
