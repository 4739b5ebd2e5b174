/* The report that people read: totals, notes, then the sections that were asked for. */
#ifndef OPSCOPE_MINER_REPORT_OUTLINE_H
#define OPSCOPE_MINER_REPORT_OUTLINE_H

#include "miner/report/sections.h"

/* The totals and notes that open a report. */
void add_preamble(Document *document, const Findings *findings);

/* The sections of the options' topic. */
Section add_topic;

#endif
