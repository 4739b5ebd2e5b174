/* Telling from its sizes alone that a call is too small to gain from the cache, in a few
 * instructions: such calls can take less time than describing them does. */
#ifndef OPSCOPE_SHIM_CACHE_SMALL_CALLS_H
#define OPSCOPE_SHIM_CACHE_SMALL_CALLS_H

#include "shim/blas/arguments.h"

/* A call is small where three of its arguments multiply to less than `limit`. One word. */
typedef struct {
    _Alignas(uint64_t) uint32_t limit; /* 0 where no call is to be passed over */
    uint8_t words[MOST_SIZES];
    bool by_reference;
} SmallCalls;

SmallCalls small_calls_of(Spelling spelling, WordCount words);

enum { NO_WORD = UINT8_MAX };

/* Reads the low half of a wide integer. An invalid call may pass for either. */
static inline bool is_small_call(SmallCalls small, const Arguments *arguments) {
    if (small.limit == 0) {
        return false;
    }
    uint64_t product = 1;
#pragma GCC unroll 3
    for (size_t i = 0; i < MOST_SIZES; i++) {
        if (i < MOST_SIZES - 1 || small.words[i] != NO_WORD) {
            uintptr_t word = *argument_word(arguments, small.words[i]);
            product *= small.by_reference && word ? *(const uint32_t *)word : (uint32_t)word;
        }
    }
    return product < small.limit;
}

#endif
