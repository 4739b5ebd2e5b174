/* The sections of the text report. */
#ifndef OPSCOPE_MINER_REPORT_TEXT_PARTS_H
#define OPSCOPE_MINER_REPORT_TEXT_PARTS_H

#include "miner/report/report.h"
#include "miner/report/terminal.h"

enum { DEFAULT_TOP = 10 };

typedef void TextSection(Terminal *terminal, const Findings *findings,
                         const ReportOptions *options);

TextSection print_reuse, print_sites_in_depth;

/* Continues the line with a site's name, routine and label. */
void print_site_name(Terminal *terminal, const Finding *finding);

/* The lines that say what was seen at a site and what to do. */
void print_advice(Terminal *terminal, const Finding *finding, size_t indent);

/* What a cost share is a share of: "FLOPs" or "BLAS time". */
const char *cost_name(const Findings *findings);

#endif
