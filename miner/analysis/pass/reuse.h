/* Which calls recompute what their process has computed before? */
#ifndef OPSCOPE_MINER_ANALYSIS_PASS_REUSE_H
#define OPSCOPE_MINER_ANALYSIS_PASS_REUSE_H

#include "miner/analysis/pass/process_history.h"

/* Adds a call's repeat, near repeat, reused parts, other waste and drift to its site. Call it
 * before the call joins its stream's count. */
void reuse_add_call(Stream *stream, const CallRecord *call, Across *across, double tolerance);

/* Completes the site's tally and cache curve. */
void reuse_finish(Site *site);

#endif
