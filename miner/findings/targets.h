/* Which edits would save most, and how much faster would the program be? */
#ifndef OPSCOPE_MINER_FINDINGS_TARGETS_H
#define OPSCOPE_MINER_FINDINGS_TARGETS_H

#include "miner/findings/edits.h"

/* Fills in `targets` and `program`, once the sites have their places. */
void rank_targets(Findings *findings, const Edits *edits);

#endif
