/* A view of exactly the elements that BLAS reads or writes in one matrix or vector. */
#ifndef OPSCOPE_CORE_CALL_OPERAND_H
#define OPSCOPE_CORE_CALL_OPERAND_H

#include "core/base/text.h"
#include "core/call/routine.h"

/* Which part of each line is stored, where a routine uses one triangle. The lines past a
 * trapezoid's diagonal are whole. */
typedef enum { PART_WHOLE, PART_UP_TO_DIAGONAL, PART_FROM_DIAGONAL } Part;

/* What the elements that are not stored stand for. */
typedef enum {
    FILL_ZERO,      /* triangular */
    FILL_UNIT,      /* triangular; the diagonal is all ones and not stored either */
    FILL_SYMMETRIC, /* the mirror image */
    FILL_HERMITIAN, /* its conjugate; the diagonal's imaginary part is not stored either */
} Fill;

typedef enum {
    ACCESS_WORK = 0, /* it holds nothing of use, before the call or after */
    ACCESS_READ = 1,
    ACCESS_WRITTEN = 2,
    ACCESS_UPDATED = ACCESS_READ | ACCESS_WRITTEN,
} Access;

/* Memory is seen as lines of adjacent elements. A strided vector is lines of one element. */
typedef struct {
    const char *data; /* the first line, which is the highest when `stride` is negative */
    uint64_t lines;
    uint64_t length;     /* elements in a line */
    int64_t stride;      /* elements from one line to the next */
    bool by_rows;        /* lines are the rows of the operand as the product uses it */
    Precision precision; /* for integers, the real one of their size */
    Part part;
    Fill fill;
    Access access;
} Operand;

static inline uint64_t operand_rows(const Operand *operand) {
    return operand->by_rows ? operand->lines : operand->length;
}

static inline uint64_t operand_columns(const Operand *operand) {
    return operand->by_rows ? operand->length : operand->lines;
}

/* Without padding, but with the unstored triangle. */
static inline uint64_t operand_bytes(const Operand *operand) {
    return operand->lines * operand->length * element_size(operand->precision);
}

static inline bool operand_is_packed(const Operand *operand) {
    return operand->part == PART_WHOLE &&
           (operand->lines == 1 || operand->stride == (int64_t)operand->length);
}

static inline const char *operand_line(const Operand *operand, uint64_t line) {
    return operand->data +
           (int64_t)line * operand->stride * (int64_t)element_size(operand->precision);
}

/* A real number, or one half of a complex one. */
static inline double load_scalar(const char *address, Precision precision) {
    if (scalar_size(precision) == sizeof(float)) {
        float value;
        memcpy(&value, address, sizeof value);
        return value;
    }
    double value;
    memcpy(&value, address, sizeof value);
    return value;
}

/* The stored bytes of a line, in order. Either piece may be empty. */
void operand_stored_bytes(const Operand *operand, uint64_t line, Span pieces[2]);

/* Whether no stored bit is set. It stops at the first that is. */
bool operand_is_zero(const Operand *operand);

typedef struct {
    double real, imaginary;
} Element;

/* An element of the full matrix that the operand stands for. Reads only stored bytes. A
 * conjugating transposition is not applied. */
Element operand_element(const Operand *operand, uint64_t row, uint64_t column);

#endif
