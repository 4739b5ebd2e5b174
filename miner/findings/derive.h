/* From tallies to ranked findings. */
#ifndef OPSCOPE_MINER_FINDINGS_DERIVE_H
#define OPSCOPE_MINER_FINDINGS_DERIVE_H

#include "miner/findings/findings.h"

/* The mining must be finished, and outlive the findings. */
void findings_derive(const Mining *mining, Findings *findings);

#endif
