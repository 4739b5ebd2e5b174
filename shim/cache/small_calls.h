/* Telling from its sizes alone that a call is too small to gain from the cache, in a few
 * instructions: such calls can take less time than describing them does. */
#ifndef OPSCOPE_SHIM_CACHE_SMALL_CALLS_H
#define OPSCOPE_SHIM_CACHE_SMALL_CALLS_H

#include "shim/blas/arguments.h"

/* A call is small where three of its arguments multiply to less than `limit`. One word. */
typedef struct {
    _Alignas(uint64_t) uint32_t limit; /* 0 where no call is to be passed over */
    uint8_t words[MOST_SIZES];
    uint8_t by_reference : 1;
    uint8_t is_for_faster_ways : 1; /* so the thunks' entry must not send it straight on */
} SmallCalls;

SmallCalls small_calls_of(Spelling spelling, WordCount words);

enum {
    MARGINAL_RATIO = 32,
    FIRST_MARGINAL_CALLS = 4096,
    MARGINAL_PERIOD = 16384,
    MARGINAL_BURST = 256
};

/* Calls up to MARGINAL_RATIO times the limit can gain, but considering them costs over 1%. So a
 * thread that has made many since the last promising call, which it counts here, goes on in short
 * bursts. Reads the low half of a wide integer, so an invalid call may pass for any size. */
static inline bool is_passed_over(SmallCalls small, const Arguments *arguments,
                                  uint64_t *marginal_calls) {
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
    if (product < small.limit || product / MARGINAL_RATIO >= small.limit) {
        return product < small.limit;
    }
    return ++*marginal_calls > FIRST_MARGINAL_CALLS &&
           *marginal_calls % MARGINAL_PERIOD >= MARGINAL_BURST;
}

#endif
