/* Comparing one output of two runs, by what it holds. */
#ifndef OPSCOPE_MINER_COMPARE_OUTPUTS_H
#define OPSCOPE_MINER_COMPARE_OUTPUTS_H

#include "miner/compare/agreement.h"

/* Text by its lines and numbers, .npy by its elements, and anything else by its bytes. */
void compare_outputs(const OutputPair *pair);

/* Whether they differ only in order, as when processes print side by side. */
bool is_reordered(Span first, Span second);

#endif
