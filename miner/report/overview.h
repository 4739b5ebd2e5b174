/* The default report: a verdict, where the time went, and what to change. */
#ifndef OPSCOPE_MINER_REPORT_OVERVIEW_H
#define OPSCOPE_MINER_REPORT_OVERVIEW_H

#include "miner/report/sections.h"

Section add_overview;

/* The commands that show more, for a reader at a shell. */
void add_next_steps(Document *document, const Findings *findings);

#endif
