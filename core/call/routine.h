/* A routine of BLAS or LAPACK, apart from how it is spelled. */
#ifndef OPSCOPE_CORE_CALL_ROUTINE_H
#define OPSCOPE_CORE_CALL_ROUTINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { PRECISION_S, PRECISION_D, PRECISION_C, PRECISION_Z, PRECISION_COUNT } Precision;

/* A row of the routine table, or from FAMILY_COUNT on one of timed.inc. */
typedef enum {
#define ROUTINE(family, ...) FAMILY_##family,
#include "core/call/routines.inc"
#undef ROUTINE
    FAMILY_COUNT,
    ANY_FAMILY_COUNT = FAMILY_COUNT
#define TIMED(...) +1 /* NOLINT(bugprone-macro-parentheses) */
#include "core/call/timed.inc"
#undef TIMED
} Family;

typedef struct {
    Family family;
    Precision precision;
} Routine;

typedef enum { ORIGIN_BLAS, ORIGIN_LAPACK, ORIGIN_R } Origin;

/* What the operands of a product are. */
typedef enum {
    FORM_NONE,     /* it is no product */
    FORM_GENERAL,  /* rows, columns and slices of the result can be computed apart */
    FORM_TRIANGLE, /* one factor is stored as a triangle */
    FORM_RANK_1,   /* two vectors, whose product is added to a matrix */
    FORM_RANK_K,   /* a matrix and its own transpose, which give a triangle */
    FORM_RANK_2K,  /* two matrices, which give a triangle */
} Form;

/* What a factorization is for. */
typedef enum {
    PROBLEM_NONE,
    PROBLEM_GENERAL,
    PROBLEM_DEFINITE,
    PROBLEM_SYMMETRIC,
    PROBLEM_HERMITIAN,
    PROBLEM_LEAST_SQUARES,
    PROBLEM_COUNT
} Problem;

typedef enum { SPECTRUM_NONE, SPECTRUM_SYMMETRIC, SPECTRUM_GENERAL, SPECTRUM_SINGULAR } Spectrum;

/* What a routine of level 1 does. A complex dot's result may come back through a hidden argument.
 */
typedef enum {
    OPERATION_NONE,
    OPERATION_DOT,
    OPERATION_COMPLEX_DOT,
    OPERATION_AXPY,
    OPERATION_COPY
} VectorOperation;

/* How a call of level 1 goes through its vectors. */
typedef enum {
    WALK_PLAIN,
    WALK_FILL,    /* it copies one element to all */
    WALK_COLUMNS, /* it strides through a matrix, beside where the site's previous call did */
    WALK_COUNT
} Walk;

static const char WALK_NAMES[WALK_COUNT][8] = {"", "fill", "columns"};

typedef struct {
    Origin origin;
    VectorOperation operation;
    Form form;
    Problem problem;
    Family solver;     /* with has_solver: gives this driver's bits from its factors */
    Spectrum spectrum; /* that it iterates towards */
    Family fastest;    /* of those that iterate to the same results */
    uint8_t level;     /* of BLAS; 0 for others */
    bool factors;      /* lhs, for the problem */
    bool solves;       /* the problem, for rhs */
    bool has_solver;
    bool inverts;      /* a factored matrix */
    bool iterates;     /* towards eigenvalues or singular values, at a high cost for its size */
    bool estimates;    /* a condition number */
    char companion[9]; /* a symbol that tells its library from one with a namesake; or empty */
} RoutineTraits;

extern const RoutineTraits ROUTINE_TRAITS[ANY_FAMILY_COUNT];

static inline const RoutineTraits *traits_of(Routine routine) {
    return &ROUTINE_TRAITS[routine.family];
}

/* Whether it is only counted and timed. It has no operands and no FLOPs, and hides no inner call.
 */
static inline bool is_timed_only(Routine routine) {
    return routine.family >= FAMILY_COUNT;
}

/* Whether lhs, rhs and out are the factors and the result of a product, or of its inverse. */
static inline bool is_product(Routine routine) {
    return traits_of(routine)->form != FORM_NONE;
}

static inline bool is_general_product(Routine routine) {
    return traits_of(routine)->form == FORM_GENERAL;
}

static inline bool is_matrix_by_matrix(Routine routine) {
    return is_general_product(routine) && traits_of(routine)->level == 3;
}

static inline bool is_matrix_by_vector(Routine routine) {
    return is_general_product(routine) && traits_of(routine)->level == 2;
}

/* Whether it finds vectors by rotations, where its twin divides and conquers. */
static inline bool has_faster_twin(Routine routine) {
    return traits_of(routine)->iterates && traits_of(routine)->fastest != routine.family;
}

static inline bool solves_square_system(Routine routine) {
    return traits_of(routine)->solves && traits_of(routine)->problem != PROBLEM_LEAST_SQUARES;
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

static inline Precision real_precision(Precision precision) {
    return scalar_size(precision) == 4 ? PRECISION_S : PRECISION_D;
}

static inline size_t element_size(Precision precision) {
    return scalar_size(precision) << is_complex(precision);
}

/* For tables that compare the shapes too. Its top bits are the best. */
static inline uint64_t shape_hash(Shape shape) {
    return (shape.m + (shape.k << 21) + (shape.n << 42)) * 0x9e3779b97f4a7c15U;
}

enum { SHAPE_SIDES = 3 };

static inline uint64_t *shape_side(Shape *shape, size_t index) {
    return (uint64_t *[]){&shape->m, &shape->k, &shape->n}[index];
}

/* By a bit for each side. */
static const char SIDE_SETS[1 << SHAPE_SIDES][SHAPE_SIDES + 1] = {"",  "m",  "k",  "mk",
                                                                  "n", "mn", "kn", "mkn"};

static inline bool same_shape(Shape a, Shape b) {
    return a.m == b.m && a.k == b.k && a.n == b.n;
}

/* A small number that differs between any two routines. */
static inline unsigned routine_number(Routine routine) {
    return (unsigned)routine.family * PRECISION_COUNT + (unsigned)routine.precision;
}

enum { LONGEST_ROUTINE_NAME = 16 };

/* "sgemm", "zher2k": static strings. NULL where the family lacks that precision. */
const char *routine_name(Routine routine);
bool routine_parse(const char *name, Routine *routine);

/* "lhs", "rhs" or "out". */
const char *role_name(Role role);

#endif
