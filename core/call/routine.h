/* A routine of BLAS or LAPACK, apart from how it is spelled. */
#ifndef OPSCOPE_CORE_CALL_ROUTINE_H
#define OPSCOPE_CORE_CALL_ROUTINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { PRECISION_S, PRECISION_D, PRECISION_C, PRECISION_Z, PRECISION_COUNT } Precision;

/* A row of the routine table. */
typedef enum {
#define ROUTINE(family, ...) FAMILY_##family,
#include "core/call/routines.inc"
#undef ROUTINE
    FAMILY_COUNT
} Family;

typedef struct {
    Family family;
    Precision precision;
} Routine;

typedef enum { ORIGIN_BLAS, ORIGIN_LAPACK, ORIGIN_R } Origin;

Origin family_origin(Family family);

/* Whether lhs, rhs and out are the factors and the result of a product, or of its inverse. */
static inline bool is_product(Routine routine) {
    return family_origin(routine.family) == ORIGIN_BLAS;
}

/* lhs is m by k. In a product rhs is k by n and out m by n; otherwise n counts the right-hand
 * sides, and can be 0. */
typedef struct {
    uint64_t m, k, n;
} Shape;

/* The first two are the factors. */
typedef enum { ROLE_LHS, ROLE_RHS, ROLE_OUT, ROLE_COUNT, FACTOR_COUNT = ROLE_OUT } Role;

static inline Role other_factor(Role role) {
    return role == ROLE_LHS ? ROLE_RHS : ROLE_LHS;
}

static inline bool is_complex(Precision precision) {
    return precision >= PRECISION_C;
}

/* The bytes in a real number, or in one half of a complex one. */
static inline size_t scalar_size(Precision precision) {
    return precision == PRECISION_S || precision == PRECISION_C ? 4 : 8;
}

static inline size_t element_size(Precision precision) {
    return scalar_size(precision) << is_complex(precision);
}

static inline bool same_shape(Shape a, Shape b) {
    return a.m == b.m && a.k == b.k && a.n == b.n;
}

/* A small number that differs between any two routines. */
static inline unsigned routine_number(Routine routine) {
    return (unsigned)routine.family * PRECISION_COUNT + (unsigned)routine.precision;
}

/* Whether rows, columns and slices of the product can be computed apart from each other. */
static inline bool is_general_product(Routine routine) {
    return routine.family == FAMILY_GEMM || routine.family == FAMILY_GEMV;
}

enum { LONGEST_ROUTINE_NAME = 7 };

/* "sgemm", "zher2k": static strings. NULL where the family lacks that precision. */
const char *routine_name(Routine routine);
bool routine_parse(const char *name, Routine *routine);

/* "lhs", "rhs" or "out". */
const char *role_name(Role role);

#endif
