/* What the sections of the text report share. */
#ifndef OPSCOPE_MINER_REPORT_TEXT_PARTS_H
#define OPSCOPE_MINER_REPORT_TEXT_PARTS_H

#include "miner/base/terminal.h"
#include "miner/report/report.h"

enum { DEFAULT_TOP = 10 };

typedef void TextSection(Terminal *terminal, const Findings *findings,
                         const ReportOptions *options);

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

#endif
