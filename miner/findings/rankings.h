/* The rankings beside that of reuse: operands by their structure, and motifs by their cost. */
#ifndef OPSCOPE_MINER_FINDINGS_RANKINGS_H
#define OPSCOPE_MINER_FINDINGS_RANKINGS_H

#include "miner/findings/findings.h"

/* Both fill their part of findings whose sites are in their final places. */
void rank_structure(Findings *findings);
void rank_motifs(Findings *findings);

/* Whether packing it once would pay: a factor that stays as it is, or cycles through a few, in a
 * product that is not better hoisted or taken from elsewhere. */
bool operand_wants_prepack(const Finding *finding, Role role);

#endif
