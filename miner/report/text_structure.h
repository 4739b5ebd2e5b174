/* Operands: their signals, the kernels that would suit them, and whether they stand still. */
#ifndef OPSCOPE_MINER_REPORT_TEXT_STRUCTURE_H
#define OPSCOPE_MINER_REPORT_TEXT_STRUCTURE_H

#include "miner/report/text_parts.h"

TextSection print_structure, print_structure_briefly;

/* The signals of one site's operands, and whether they stand still. */
void print_operands(Terminal *terminal, const Finding *finding);

#endif
