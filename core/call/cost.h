/* Operation counts, after LAPACK Working Note 41. Integers only: the host's floating-point flags
 * must stay as they are. */
#ifndef OPSCOPE_CORE_CALL_COST_H
#define OPSCOPE_CORE_CALL_COST_H

#include "core/call/routine.h"

typedef struct {
    uint64_t multiplications, additions;
} Cost;

/* A complex multiplication is 6 FLOPs and a complex addition 2. */
static inline uint64_t cost_in_flops(Cost cost, Precision precision) {
    return is_complex(precision) ? 6 * cost.multiplications + 2 * cost.additions
                                 : cost.multiplications + cost.additions;
}

static inline Cost product_cost(uint64_t m, uint64_t k, uint64_t n) {
    return (Cost){m * k * n, m * k * n};
}

static inline Cost rank_k_cost(uint64_t n, uint64_t k) {
    return product_cost(n * (n + 1) / 2, k, 1);
}

static inline Cost rank_2k_cost(uint64_t n, uint64_t k) {
    return (Cost){k * n * n, k * n * n + n};
}

/* To multiply by a triangle of this order, or to solve with it. */
static inline Cost triangular_cost(uint64_t order, uint64_t vectors) {
    return (Cost){vectors * order * (order + 1) / 2, vectors * order * (order - 1) / 2};
}

#endif
