/* The ranking of edits, in each format. */
#ifndef OPSCOPE_MINER_REPORT_EDIT_LIST_H
#define OPSCOPE_MINER_REPORT_EDIT_LIST_H

#include "miner/base/json_values.h"
#include "miner/base/terminal.h"
#include "miner/report/report.h"

/* These add nothing where there is no edit to show. */
void print_edits(Terminal *terminal, const Findings *findings, const ReportOptions *options);
void add_markdown_edits(Text *page, const Findings *findings, const ReportOptions *options);
void add_html_edits(Text *page, const Findings *findings, const ReportOptions *options);

/* `places` leads from each Finding's address to its index in the document's `sites`, plus 1. */
json_t *targets_json(const Findings *findings, const ReportOptions *options, const Map *places);

#endif
