/* The time outside recorded calls: by function where there are samples, and between lines. */
#ifndef OPSCOPE_MINER_FINDINGS_ELSEWHERE_H
#define OPSCOPE_MINER_FINDINGS_ELSEWHERE_H

#include "miner/findings/edits.h"

/* Both need the program's seen share. */
void rank_elsewhere(Findings *findings);
void rank_stretches(Findings *findings, const Edits *edits);

#endif
