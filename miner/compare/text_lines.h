/* Comparing text line by line, with numbers as numbers, and without what is incidental. */
#ifndef OPSCOPE_MINER_COMPARE_TEXT_LINES_H
#define OPSCOPE_MINER_COMPARE_TEXT_LINES_H

#include "miner/compare/agreement.h"

void compare_text_lines(const OutputPair *pair);

#endif
