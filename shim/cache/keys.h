/* 128-bit hashes of whole inputs, and of all else that can change a result. */
#ifndef OPSCOPE_SHIM_CACHE_KEYS_H
#define OPSCOPE_SHIM_CACHE_KEYS_H

#include "shim/cache/request.h"

/* Each of a call's inputs is read once, for all the keys of its attempt. */
WideDigest key_of_call(Attempt *attempt);

/* As that, without the values of the right-hand sides. */
WideDigest key_of_factors(Attempt *attempt);

/* Of all that a gemm's rows or columns are multiplied by. */
WideDigest key_of_fixed_factor(Attempt *attempt, Role fixed);

WideDigest key_of_line(WideDigest fixed_factor, WideDigest line);

static inline bool same_key(WideDigest a, WideDigest b) {
    return a.low == b.low && a.high == b.high;
}

/* Whether their ranges of addresses meet, as those of two blocks of one matrix can too. */
bool operands_overlap(const Operand *a, const Operand *b);

#endif
