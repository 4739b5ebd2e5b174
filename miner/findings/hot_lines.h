/* Under which of the user's lines did the time go? */
#ifndef OPSCOPE_MINER_FINDINGS_HOT_LINES_H
#define OPSCOPE_MINER_FINDINGS_HOT_LINES_H

#include "miner/findings/edits.h"

/* Fills in `hot_lines`, once `program` has its seconds. */
void rank_hot_lines(Findings *findings, const Edits *edits);

#endif
