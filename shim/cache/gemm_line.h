/* A row or column of one of a gemm's operands, wherever its elements lie. */
#ifndef OPSCOPE_SHIM_CACHE_GEMM_LINE_H
#define OPSCOPE_SHIM_CACHE_GEMM_LINE_H

#include "core/call/call.h"

typedef struct {
    const char *start;
    int64_t step; /* in bytes */
    uint64_t length;
    Precision precision;
} GemmLine;

/* Where lhs varies the lines are rows, and where rhs does they are columns. */
static inline uint64_t count_lines(const Call *call, Role varying) {
    return varying == ROLE_LHS ? call->shape.m : call->shape.n;
}

static inline GemmLine line_at(const Operand *operand, Role varying, uint64_t index) {
    Precision precision = operand->precision;
    int64_t size = (int64_t)element_size(precision);
    return operand->by_rows == (varying == ROLE_LHS)
               ? (GemmLine){operand_line(operand, index), size, operand->length, precision}
               : (GemmLine){operand->data + (int64_t)index * size, operand->stride * size,
                            operand->lines, precision};
}

static inline bool line_is_packed(GemmLine line) {
    return line.step == (int64_t)element_size(line.precision);
}

/* To and from adjacent elements. */
void line_gather(GemmLine line, char *packed);
void line_scatter(GemmLine line, const char *packed);

/* line = beta * line + packed, for a real beta. */
void line_scale_and_add(GemmLine line, Scalar beta, const char *packed);

#endif
