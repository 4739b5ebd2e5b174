/* Comparing numpy's .npy files element by element. */
#ifndef OPSCOPE_MINER_COMPARE_NPY_ARRAYS_H
#define OPSCOPE_MINER_COMPARE_NPY_ARRAYS_H

#include "miner/compare/agreement.h"

bool is_npy(Span bytes);

/* Only real and complex numbers of single and double precision can be close. False where they
 * are different. */
bool compare_npy_arrays(const OutputPair *pair);

#endif
