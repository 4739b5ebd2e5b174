/* What a BLAS call is: whether it does work, on which operands, and how much. */
#ifndef OPSCOPE_CORE_CALL_CALL_H
#define OPSCOPE_CORE_CALL_CALL_H

#include "core/call/operand.h"

/* Fortran's upper-case letters, and 0 for a flag that the routine does not take. */
typedef struct {
    _Alignas(uint64_t) char layout; /* R or C: row- or column-major */
    char side;                      /* L or R */
    char uplo;                      /* U or L */
    char trans_a;                   /* N, T, C, or R: conjugated but not transposed */
    char trans_b;
    char diag;      /* N or U */
    char unused[2]; /* make it one word, to copy and to hash */
} Flags;

/* The arguments of any routine under the names that BLAS gives them; gemv's x and y are b and c,
 * and their increments ldb and ldc. Scalars are bit patterns, since even comparing a signalling
 * NaN would raise a flag in the host. */
typedef struct {
    Routine routine;
    Flags flags;
    bool allows_conjugate_only; /* the library takes the transposition R */
    bool beta_is_zero;
    int64_t m, n, k;
    int64_t lda, ldb, ldc;
    const void *a, *b, *c;
    uint64_t alpha[2]; /* real and imaginary part, each in the low scalar_size() bytes */
} Arguments;

typedef struct {
    Routine routine;
    Flags flags; /* the same for spellings that mean the same, such as T and C on real numbers */
    uint64_t alpha[2];
    Shape shape;
    uint64_t flops; /* after LAPACK Working Note 41 */
    Operand operands[ROLE_COUNT];
    bool overwrites_out; /* out ends up holding the product alone */
} Call;

/* False for a call that is invalid, empty or scaled by zero. Such a call has no FLOPs and a zero
 * shape, and its operands must not be read. Touches no operand and no floating-point state. */
bool call_describe(const Arguments *arguments, Call *call);

/* Whether the bits of a scalar are those of +0 or -0. */
static inline bool scalar_is_zero(uint64_t bits, Precision precision) {
    return bits << (65 - 8 * scalar_size(precision)) == 0;
}

/* syrk and herk multiply one matrix by its own transpose. */
static inline bool call_has_one_factor(const Call *call) {
    return call->routine.family == FAMILY_SYRK || call->routine.family == FAMILY_HERK;
}

/* A digest of routine, flags and alpha: all that sets products apart but shape and operands. */
uint64_t call_variant(const Call *call);

/* The flags and alpha for people, as in "row NT" or "col LUNN alpha=-0.5". */
void call_add_flags(const Call *call, Text *text);

#endif
