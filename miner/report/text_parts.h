/* The sections of the text report. */
#ifndef OPSCOPE_MINER_REPORT_TEXT_PARTS_H
#define OPSCOPE_MINER_REPORT_TEXT_PARTS_H

#include "miner/base/terminal.h"
#include "miner/report/report.h"

enum { DEFAULT_TOP = 10 };

typedef void TextSection(Terminal *terminal, const Findings *findings,
                         const ReportOptions *options);

TextSection print_reuse, print_sites_in_depth, print_structure, print_structure_briefly,
    print_shapes, print_motifs;

/* The sections of the options' topic. */
TextSection print_topic;

/* The totals and notes that open a report. */
void print_preamble(Terminal *terminal, const Findings *findings);

/* The signals of one site's operands, and whether they stand still. */
void print_operands(Terminal *terminal, const Finding *finding);

/* A blank line, then a title with a hint on how to read what follows. */
void print_section_title(Terminal *terminal, const char *title, const char *hint);

/* A sentence on a line of its own. */
void print_remark(Terminal *terminal, const char *sentence);

/* Says how many of `count` entries lie beyond the first `top`, if any do. */
void print_omitted(Terminal *terminal, size_t count, size_t top);

/* Continues the line with a site's name, routine and label. */
void print_site_name(Terminal *terminal, const Finding *finding);

/* The lines that say what was seen at a site and what to do. */
void print_advice(Terminal *terminal, const Finding *finding, size_t indent);

/* What a cost share is a share of: "FLOPs" or "BLAS time". */
const char *cost_name(const Findings *findings);

#endif
