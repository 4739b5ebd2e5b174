/* How to rewrite a wasteful formula, in the language that it is written in. */
#ifndef OPSCOPE_MINER_FINDINGS_REWRITES_H
#define OPSCOPE_MINER_FINDINGS_REWRITES_H

#include "miner/findings/findings.h"

/* A clause on what was seen, and sentences on what to do. */
void advise_rewrite(const Finding *finding, WasteKind kind, Text *evidence, Text *advice);

/* For Findings.hint. */
char *hint_at_watching(const Findings *findings);

#endif
