#include "shim/blas/arguments.h"

/* A batch has gemm's arguments as arrays, then the number and sizes of its groups. */
enum { BATCH_WORDS = 16 };

static inline void add(Signature *signature, bool is_fortran, Parameter parameter) {
    WordCount *words = &signature->words;
    signature->parameters[signature->count++] = parameter;
    if (parameter == PARAMETER_SIZE) {
        words->sizes[words->size_count++] = words->declared;
    }
    words->declared += parameter != PARAMETER_ABSENT && (parameter != PARAMETER_REAL || is_fortran);
    words->hidden += parameter <= PARAMETER_LETTER && is_fortran;
}

#define ADD_IF(is_taken, kind)                                                                     \
    add(&signature, is_fortran, (is_taken) && !skips ? PARAMETER_##kind : PARAMETER_ABSENT);
#define ADD(kind) ADD_IF(true, kind)

#define TRANS(name, letters) ADD(TRANS)
#define SIDE ADD(SIDE)
#define UPLO ADD(UPLO)
#define DIAG ADD(DIAG)
#define FLAG(name, letters) ADD(LETTER)
#define SIZE(name) ADD(SIZE)
#define INTEGER_IF(used, name) ADD(INTEGER) signature.has_options = true;
#define REAL_IF(used) ADD(REAL) signature.has_options = true;
#define REAL_ALPHA ADD(REAL)
#define REAL_BETA ADD(REAL)
#define ALPHA add(&signature, is_fortran, complex ? PARAMETER_COMPLEX : PARAMETER_REAL);
#define BETA ALPHA
#define ARRAY(name) ADD(ARRAY)
#define STRIDED(name) ADD(ARRAY) ADD(INTEGER)
#define REAL_ONLY_ARRAY(name) ADD_IF(!complex, ARRAY)
#define HIGH_LEVEL_ARRAY ADD_IF(is_high_level, ARRAY)
#define WORK ADD_IF(!is_high_level, ARRAY)
#define REPORTING_WORK(holds) WORK
#define SIZED_WORK(holds) WORK ADD_IF(!is_high_level, INTEGER)
#define COMPLEX_ONLY(arguments)                                                                    \
    skips = !complex;                                                                              \
    arguments skips = false;
#define INFO signature.has_info = true;

Signature signature_of(Spelling spelling) {
    if (spelling.convention == CONVENTION_CBLAS_BATCH) {
        return (Signature){.words.declared = BATCH_WORDS};
    }
    bool is_fortran = spelling.convention == CONVENTION_FORTRAN;
    bool is_high_level = spelling.convention == CONVENTION_LAPACKE;
    bool complex = is_complex(spelling.precision);
    bool skips = false;
    Signature signature = {.words.declared = !is_fortran /* the layout */};
    switch (spelling.family) {
#define ROUTINE(family, names, traits, arguments, ...)                                             \
    case FAMILY_##family:                                                                          \
        arguments break;
#include "core/call/routines.inc"
    default:
        break;
    }
    signature.words.declared += signature.has_info && is_fortran;
    return signature;
}
