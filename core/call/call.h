/* A call that does work: on which operands, and how much. */
#ifndef OPSCOPE_CORE_CALL_CALL_H
#define OPSCOPE_CORE_CALL_CALL_H

#include "core/call/operand.h"

/* One word, to copy and to hash. */
typedef struct {
    _Alignas(uint64_t) char layout; /* R or C: row- or column-major */
    /* The routine's flags in order, as Fortran's upper-case letters, then zeros. The transposition
     * R conjugates and does not transpose. */
    char letters[7];
} Flags;

/* The real and imaginary part as bit patterns, each in the low scalar_size() bytes: even comparing
 * a signalling NaN would raise a flag in the host. */
typedef struct {
    uint64_t bits[2];
} Scalar;

enum { MOST_OPERANDS = 3 };

typedef struct {
    Routine routine;
    Flags flags; /* equal for spellings that mean the same, such as T and C on real numbers */
    Scalar alpha, beta;
    Shape shape;
    uint64_t flops; /* after LAPACK Working Note 41 */
    size_t operand_count;
    Operand operands[MOST_OPERANDS]; /* the first three are indexed by Role */
} Call;

/* Whether both parts are +0 or -0. */
static inline bool scalar_is_zero(Scalar scalar, Precision precision) {
    return (scalar.bits[0] | scalar.bits[1]) << (65 - 8 * scalar_size(precision)) == 0;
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
