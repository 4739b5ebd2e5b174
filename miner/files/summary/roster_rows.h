/* A roster as traces and summaries hold it. */
#ifndef OPSCOPE_MINER_FILES_SUMMARY_ROSTER_ROWS_H
#define OPSCOPE_MINER_FILES_SUMMARY_ROSTER_ROWS_H

#include "core/files/launcher.h"
#include "miner/analysis/pass/roster.h"

/* The run that a trace's process belongs to. */
typedef struct {
    uint64_t identity;
    char rank[RANK_BYTES]; /* may be empty */
} TracedRun;

/* From a process row with this number. `file` tells apart the runs that have no name. */
bool read_traced_run(Span detail, uint64_t process, uint64_t file, Roster *roster, TracedRun *run,
                     Error *error);

/* At a process's first call that does work. */
bool add_working_run(const TracedRun *run, Roster *roster, Error *error);

/* From a run row. */
bool read_traced_exit(Span detail, const TracedRun *run, Roster *roster, Error *error);

/* From a summary's start row. `identity` is left for its failure rows. */
bool read_summary_roster(Span detail, uint64_t processes, Roster *roster, uint64_t *identity,
                         Error *error);
bool read_summary_failure(Span detail, uint64_t identity, Roster *roster, Error *error);

/* The pairs of those two rows. */
void encode_roster(const Roster *roster, Text *detail);
void encode_failure(const Failure *failure, Text *detail);

#endif
