/* What is the shortest name that tells each call path from the others? */
#ifndef OPSCOPE_MINER_FINDINGS_NAMES_H
#define OPSCOPE_MINER_FINDINGS_NAMES_H

#include "miner/findings/findings.h"

/* Sets each `name`, and reorders the findings. Sites on one path share a name. */
void name_findings(Finding *findings, size_t count);

/* "forward model.c:42 [sgemm layer2]", printable. */
void add_site_title(const Finding *finding, Text *title);

#endif
