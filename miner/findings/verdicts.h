/* What can be saved at one site, and of which kind is it? */
#ifndef OPSCOPE_MINER_FINDINGS_VERDICTS_H
#define OPSCOPE_MINER_FINDINGS_VERDICTS_H

#include "miner/findings/findings.h"

/* All but its name, source and operands, which depend on other sites. */
Finding judge_site(const Site *site, const Findings *totals);

#endif
