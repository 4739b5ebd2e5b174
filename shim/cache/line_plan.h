/* Whether a gemm's rows or columns are worth hashing one by one. */
#ifndef OPSCOPE_SHIM_CACHE_LINE_PLAN_H
#define OPSCOPE_SHIM_CACHE_LINE_PLAN_H

#include "shim/cache/request.h"

/* A row or column in the host's memory. */
typedef struct {
    const char *start;
    int64_t step; /* in bytes */
} Line;

/* Rows for the role of lhs, and columns for that of rhs. */
static inline Line line_at(const Operand *operand, Role varying, uint64_t index) {
    int64_t size = (int64_t)element_size(operand->precision);
    return operand->by_rows == (varying == ROLE_LHS)
               ? (Line){operand_line(operand, index), size}
               : (Line){operand->data + (int64_t)index * size, operand->stride * size};
}

static inline uint64_t count_lines(const Call *call, Role varying) {
    return varying == ROLE_LHS ? call->shape.m : call->shape.n;
}

typedef struct {
    bool is_on; /* the rest is unset otherwise */
    Role varying;
    bool expects_returns; /* of its lines in later calls, so they are to be kept */
    uint64_t distance;    /* in calls, back to when one of them came last */
    Stakes stakes;
    uint64_t probe; /* of one line, with the fixed factor */
} LinePlan;

void lines_plan(const Request *request, uint64_t expected_ns, LinePlan *plan);

#endif
