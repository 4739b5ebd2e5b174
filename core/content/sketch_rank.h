/* The numerical rank of a square sample of an operand, computed without BLAS. */
#ifndef OPSCOPE_CORE_CONTENT_SKETCH_RANK_H
#define OPSCOPE_CORE_CONTENT_SKETCH_RANK_H

#include "core/content/sketch.h"

/* Sets STAT_RANK and STAT_RANK_SIDE, unless the operand is too narrow or too much of the sample is
 * not finite. False when memory runs out. */
bool sketch_rank(const Operand *operand, Sketch *sketch);

#endif
