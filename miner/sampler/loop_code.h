/* Could a loop without a name be a product of matrices? */
#ifndef OPSCOPE_MINER_SAMPLER_LOOP_CODE_H
#define OPSCOPE_MINER_SAMPLER_LOOP_CODE_H

#include "core/base/text.h"

/* Whether the code near an offset of a file both multiplies and adds. It looks for the opcodes and
 * decodes nothing, so it rules out sums, sorts and copies, and proves no product. */
bool may_multiply_and_add(Span file, uint64_t offset);

#endif
