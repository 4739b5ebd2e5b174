/* What to tell the user about one edit. */
#ifndef OPSCOPE_MINER_FINDINGS_TARGET_ADVICE_H
#define OPSCOPE_MINER_FINDINGS_TARGET_ADVICE_H

#include "miner/findings/edits.h"

/* For a target that is whole but for its advice. */
char *target_advice(const Target *target, const Edits *edits);

#endif
