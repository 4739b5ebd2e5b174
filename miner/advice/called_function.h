/* What the user calls the work that a target's line starts. */
#ifndef OPSCOPE_MINER_ADVICE_CALLED_FUNCTION_H
#define OPSCOPE_MINER_ADVICE_CALLED_FUNCTION_H

#include "miner/findings/findings.h"

/* The function that the line calls; or "product", or the routine. */
void add_callee(const Target *target, Text *advice);

/* Likewise, but never the routine. */
void add_called_function(const Target *target, Text *advice);

/* "Inside solve (dgesv)" where the first site lies in a library, or else "At this dgesv". */
void add_whereabouts(const Target *target, Text *advice);

#endif
