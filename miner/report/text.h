/* The text report: totals, notes, then the sections that were asked for. */
#ifndef OPSCOPE_MINER_REPORT_TEXT_H
#define OPSCOPE_MINER_REPORT_TEXT_H

#include "miner/report/text_parts.h"

/* The totals and notes that open a report. */
void print_preamble(Terminal *terminal, const Findings *findings);

/* The sections of the options' topic. */
TextSection print_topic;

#endif
