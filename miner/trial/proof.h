/* opscope-run --prove: plain and cached runs in turn, compared and timed. */
#ifndef OPSCOPE_MINER_TRIAL_PROOF_H
#define OPSCOPE_MINER_TRIAL_PROOF_H

#include "miner/trial/proof_verdict.h"

/* Prints the verdict. Returns 0 for the same, 1 for different, and 2 where it cannot judge. */
int prove(const Proof *proof);

#endif
