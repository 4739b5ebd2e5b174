/* What pattern lies behind a verdict, and what should the user do about it? */
#ifndef OPSCOPE_MINER_FINDINGS_ADVICE_H
#define OPSCOPE_MINER_FINDINGS_ADVICE_H

#include "miner/findings/findings.h"

/* Sets pattern, evidence, advice and warning, for a finding that has its verdict and source. */
void advise(Finding *finding, const Mining *mining);

#endif
