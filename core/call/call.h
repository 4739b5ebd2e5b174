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

/* How a call factors its lhs. */
typedef enum {
    METHOD_NONE,
    METHOD_LU,
    METHOD_CHOLESKY,
    METHOD_SYMMETRIC,
    METHOD_HERMITIAN,
    METHOD_QR,
    METHOD_PIVOTED_QR,
    METHOD_LINPACK_QR,
    METHOD_SVD,
} Method;

typedef struct {
    const void *data;
    int64_t size;          /* as passed; 0 where the routine takes none */
    size_t reported_bytes; /* at its start, where the routine leaves the best size */
} WorkSpace;

enum { MOST_OPERANDS = 10, MOST_SETTINGS = 4, MOST_WORK_SPACES = 3 };

typedef struct {
    Routine routine;
    Flags flags; /* equal for spellings that mean the same, such as T and C on real numbers */
    Scalar alpha, beta; /* 1 and 0 where the routine takes none */
    size_t setting_count;
    uint64_t settings[MOST_SETTINGS]; /* the bits of other scalars that change the result */
    bool is_beyond_cache;             /* whatever its size and contents, opscope-run forwards it */
    bool has_hidden_input;            /* so no other call is known to be the same */
    Shape shape;
    uint64_t flops;
    Method method;
    uint64_t factoring_flops; /* the part that depends on lhs alone, where there is a method */
    const void *info;         /* where a Fortran routine reports an invalid call; or NULL */
    /* 0, or how many operands come before those that depend on a size which the call finds. Until
     * it has returned, those and the FLOPs are bounds. */
    size_t settled_count;
    size_t operand_count;
    /* The first three are indexed by Role. rhs has no lines where the routine takes none. */
    Operand operands[MOST_OPERANDS];
    size_t work_count;
    WorkSpace work[MOST_WORK_SPACES];
} Call;

/* Whether both parts are +0 or -0. */
static inline bool scalar_is_zero(Scalar scalar, Precision precision) {
    return (scalar.bits[0] | scalar.bits[1]) << (65 - 8 * scalar_size(precision)) == 0;
}

/* syrk and herk multiply one matrix by its own transpose, and many of LAPACK's take just one. */
static inline bool call_has_one_factor(const Call *call) {
    return traits_of(call->routine)->form == FORM_RANK_K || call->operands[ROLE_RHS].lines == 0;
}

/* Of all that it writes and that is of use. */
uint64_t call_result_bytes(const Call *call);

/* A digest of routine, flags and scalars: all that sets calls apart but shape and operands. */
uint64_t call_variant(const Call *call);

/* The flags and alpha for people, as in "row NT" or "col LUNN alpha=-0.5". */
void call_add_flags(const Call *call, Text *text);

#endif
