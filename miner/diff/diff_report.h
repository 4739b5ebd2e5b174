/* The outputs of opscope diff. `top` is the most lines to show, or 0 for the format's default. */
#ifndef OPSCOPE_MINER_DIFF_DIFF_REPORT_H
#define OPSCOPE_MINER_DIFF_DIFF_REPORT_H

#include "miner/diff/line_changes.h"

#include <stdio.h>

typedef void DiffOutput(const Difference *difference, size_t top, FILE *out);

DiffOutput write_diff_text, write_diff_json, write_diff_markdown;

#endif
