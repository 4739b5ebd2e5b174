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

static inline Cost both(Cost first, Cost second) {
    return (Cost){first.multiplications + second.multiplications,
                  first.additions + second.additions};
}

static inline Cost lu_cost(uint64_t rows, uint64_t columns) {
    uint64_t m = rows > columns ? rows : columns;
    uint64_t n = rows > columns ? columns : rows;
    return (Cost){n * (3 * m * n + 3 * m + 4 - n * n - 3 * n) / 6,
                  n * (3 * m * n + 1 - n * n - 3 * m) / 6};
}

static inline Cost lu_solve_cost(uint64_t n, uint64_t vectors) {
    return (Cost){vectors * n * n, vectors * n * (n - 1)};
}

static inline Cost lu_inverse_cost(uint64_t n) {
    return (Cost){n * (4 * n * n + 3 * n + 5) / 6, n * (4 * n * n + 5 - 9 * n) / 6};
}

static inline Cost cholesky_cost(uint64_t n) {
    return (Cost){n * (n + 1) * (n + 2) / 6, n * (n * n - 1) / 6};
}

static inline Cost cholesky_inverse_cost(uint64_t n) {
    return (Cost){n * (n + 1) * (n + 2) / 3, n * (n - 1) * (2 * n - 1) / 6};
}

static inline Cost indefinite_cost(uint64_t n) {
    return both(cholesky_cost(n), (Cost){3 * n, 0});
}

static inline Cost triangular_inverse_cost(uint64_t n) {
    return (Cost){n * (n + 1) * (n + 2) / 6, n * (n - 1) * (n - 2) / 6};
}

static inline Cost qr_cost(uint64_t m, uint64_t n) {
    if (m > n) {
        uint64_t shared = 6 * m * n + 3 * n - 2 * n * n;
        return (Cost){n * (shared + 6 * m + 23) / 6, n * (shared + 5) / 6};
    }
    uint64_t shared = 6 * m * n + 6 * n - 2 * m * m - 3 * m;
    return (Cost){m * (shared + 6 * n + 23) / 6, m * (shared + 5) / 6};
}

static inline Cost qr_solve_cost(uint64_t rows, uint64_t columns, uint64_t vectors) {
    uint64_t m = rows > columns ? rows : columns;
    uint64_t n = rows > columns ? columns : rows;
    return (Cost){vectors * n * (4 * m + 5 - n) / 2, vectors * n * (4 * m + 1 - n) / 2};
}

/* Of an m by n matrix, from k reflectors. */
static inline Cost form_q_cost(uint64_t m, uint64_t n, uint64_t k) {
    uint64_t shared = 6 * m * n + 2 * k * k - 3 * (m + n) * k;
    return (Cost){k * (shared + 6 * n - 3 * k - 5) / 3, k * (shared + 3 * n + 1 - 3 * m) / 3};
}

/* To an m by n matrix. */
static inline Cost apply_q_cost(char side, uint64_t m, uint64_t n, uint64_t k) {
    if (side == 'L') {
        return (Cost){n * k * (2 * m + 2 - k), n * k * (2 * m + 1 - k)};
    }
    uint64_t additions = m * k * (2 * n + 1 - k);
    return (Cost){additions + n * k - k * (k - 1) / 2, additions};
}

/* The rest iterate, so they have nominal counts, half of them multiplications. These depend on the
 * problem and not on the algorithm. */
enum { CONDITION_SOLVES = 5 };

static inline Cost nominal_cost(uint64_t thirds) {
    return (Cost){(thirds + 5) / 6, (thirds + 5) / 6};
}

static inline Cost symmetric_eigen_cost(uint64_t n, uint64_t vectors) {
    return nominal_cost(n * n * (4 * n + 23 * vectors));
}

static inline Cost standard_form_cost(uint64_t n) {
    return nominal_cost(3 * n * n * n);
}

/* Factors B, reduces the problem, solves that, and transforms the vectors back. */
static inline Cost definite_eigen_cost(uint64_t n, uint64_t vectors) {
    return both(both(cholesky_cost(n), standard_form_cost(n)),
                both(symmetric_eigen_cost(n, vectors), triangular_cost(n, vectors)));
}

static inline Cost general_eigen_cost(uint64_t n, bool has_vectors) {
    return nominal_cost((has_vectors ? 75 : 30) * n * n * n);
}

static inline Cost qz_cost(uint64_t n, bool has_left_vectors, bool has_right_vectors) {
    return nominal_cost(3 * n * n * n * (30 + 16 * has_left_vectors + 20 * has_right_vectors));
}

/* The jobs are those of gesvd. */
static inline Cost svd_cost(uint64_t rows, uint64_t columns, int64_t left_job, int64_t right_job) {
    uint64_t m = rows > columns ? rows : columns;
    uint64_t n = rows > columns ? columns : rows;
    if (left_job == 'N' && right_job == 'N') {
        return nominal_cost(n * n * (12 * m - 4 * n));
    }
    bool is_full = m > n && (rows > columns ? left_job : right_job) == 'A';
    return nominal_cost(3 * n * (is_full ? 4 * m * m + 22 * n * n : 6 * m * n + 20 * n * n));
}

static inline Cost svd_solve_cost(uint64_t m, uint64_t n, uint64_t vectors) {
    return both(svd_cost(m, n, 'N', 'N'), product_cost(m, n, 2 * vectors));
}

#endif
