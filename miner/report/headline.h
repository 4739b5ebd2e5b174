/* The opening sentences that the Markdown and HTML reports share. They hold no names. */
#ifndef OPSCOPE_MINER_REPORT_HEADLINE_H
#define OPSCOPE_MINER_REPORT_HEADLINE_H

#include "miner/findings/findings.h"

/* "42% of the FLOPs can be saved exactly", or why there is no such figure. Approximate headroom
 * has no part in it. */
void add_headline(Text *text, const Findings *findings);

/* "768 BLAS calls at 4 sites: 3.53 GFLOP in 78 ms, of which about 34.3 ms can be saved." */
void add_totals(Text *text, const Findings *findings);

#endif
