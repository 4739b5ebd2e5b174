/* The cheapest order in which to multiply a chain of matrices. */
#ifndef OPSCOPE_MINER_ANALYSIS_FLOW_CHAIN_H
#define OPSCOPE_MINER_ANALYSIS_FLOW_CHAIN_H

#include "core/base/text.h"

#include <stdint.h>

enum { MOST_CHAIN_FACTORS = 8 };

/* Factor i is sizes[i] by sizes[i + 1]. */
typedef struct {
    uint64_t sizes[MOST_CHAIN_FACTORS + 1];
    size_t count; /* of factors */
} Chain;

/* That of the transposed product. */
Chain chain_reversed(const Chain *chain);

/* In multiplications. */
double chain_least_cost(const Chain *chain);

/* "A @ (B @ C)", with this operator. */
void chain_add_best_order(const Chain *chain, const char *times, Text *text);

/* As "400x400x1". Decoding gives a count of 0 for any other text. */
void chain_encode(const Chain *chain, Text *text);
Chain chain_decode(const char *text);

#endif
