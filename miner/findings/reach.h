/* Does the line to edit make a call itself, or does a function of the user's or a library's? */
#ifndef OPSCOPE_MINER_FINDINGS_REACH_H
#define OPSCOPE_MINER_FINDINGS_REACH_H

#include "miner/findings/findings.h"
#include "miner/findings/source_text.h"

/* Sets `reach` and `has_hidden_callee`. */
void find_reach(Sources *sources, Edit *edit);

#endif
