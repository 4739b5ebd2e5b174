/* From tallies to ranked findings, with their verdicts, names and advice. */
#ifndef OPSCOPE_MINER_FINDINGS_DRAW_H
#define OPSCOPE_MINER_FINDINGS_DRAW_H

#include "miner/findings/findings.h"

/* The mining must be finished, and outlive the findings. */
void findings_draw(const Mining *mining, Findings *findings);

#endif
