/* A roster as a summary holds it. */
#ifndef OPSCOPE_MINER_FILES_SUMMARY_ROSTER_ROWS_H
#define OPSCOPE_MINER_FILES_SUMMARY_ROSTER_ROWS_H

#include "miner/analysis/pass/roster.h"
#include "miner/analysis/reuse/across.h"

/* From the start row. `identity` is left for its failure rows. */
bool read_summary_roster(Span detail, const Member *member, Roster *roster, uint64_t *identity,
                         Error *error);
bool read_summary_failure(Span detail, uint64_t identity, Roster *roster, Error *error);

/* The pairs of those two rows. */
void encode_roster(const Roster *roster, Text *detail);
void encode_failure(const Failure *failure, Text *detail);

#endif
