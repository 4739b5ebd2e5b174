/* The routine table, and the one form in which every spelling's arguments arrive. */
#ifndef OPSCOPE_SHIM_BLAS_ROUTINES_H
#define OPSCOPE_SHIM_BLAS_ROUTINES_H

#include "core/call/call.h"

#define EXPORTED __attribute__((visibility("default")))

/* ROUTINE(name, family, precision, signature). A signature has a letter for each argument:
 *
 *   s side    u uplo    t transa    T transb    d diag       m n k  sizes
 *   A B C     an operand, then its leading dimension or increment
 *   a b       alpha and beta        r R         the same, where they are real in a complex routine
 *
 * CBLAS puts the layout before them all. */
#define COMPLEX_ROUTINES(ROUTINE, stem, family, signature)                                         \
    ROUTINE(c##stem, family, PRECISION_C, signature)                                               \
    ROUTINE(z##stem, family, PRECISION_Z, signature)

#define ALL_PRECISIONS(ROUTINE, stem, family, signature)                                           \
    ROUTINE(s##stem, family, PRECISION_S, signature)                                               \
    ROUTINE(d##stem, family, PRECISION_D, signature)                                               \
    COMPLEX_ROUTINES(ROUTINE, stem, family, signature)

/* These also come as cblas_?gemm_batch. */
#define BATCHED_ROUTINES(ROUTINE) ALL_PRECISIONS(ROUTINE, gemm, FAMILY_GEMM, "tTmnkaABbC")

#define ROUTINES(ROUTINE)                                                                          \
    BATCHED_ROUTINES(ROUTINE)                                                                      \
    ALL_PRECISIONS(ROUTINE, gemv, FAMILY_GEMV, "tmnaABbC")                                         \
    ALL_PRECISIONS(ROUTINE, symm, FAMILY_SYMM, "sumnaABbC")                                        \
    COMPLEX_ROUTINES(ROUTINE, hemm, FAMILY_HEMM, "sumnaABbC")                                      \
    ALL_PRECISIONS(ROUTINE, syrk, FAMILY_SYRK, "utnkaAbC")                                         \
    COMPLEX_ROUTINES(ROUTINE, herk, FAMILY_HERK, "utnkrARC")                                       \
    ALL_PRECISIONS(ROUTINE, syr2k, FAMILY_SYR2K, "utnkaABbC")                                      \
    COMPLEX_ROUTINES(ROUTINE, her2k, FAMILY_HER2K, "utnkaABRC")                                    \
    ALL_PRECISIONS(ROUTINE, trmm, FAMILY_TRMM, "sutdmnaAB")                                        \
    ALL_PRECISIONS(ROUTINE, trsm, FAMILY_TRSM, "sutdmnaAB")

typedef enum { CONVENTION_CBLAS, CONVENTION_FORTRAN } Convention;

/* One exported name. */
typedef struct Spelling {
    const char *name;
    const char *signature;
    Routine routine;
    Convention convention;
    const struct Spelling *member; /* for a batch, the spelling of one of its calls */
} Spelling;

/* On x86-64 and AArch64, integers and pointers travel in 64-bit slots, apart from floating-point
 * values. So one prototype carries any routine's arguments whole: integers of either width,
 * Fortran's hidden string lengths, a float in the low half of a double. Slots that the caller did
 * not fill hold harmless leftovers. */
enum { WORD_SLOTS = 16, REAL_SLOTS = 2 };

typedef struct {
    uintptr_t words[WORD_SLOTS];
    double reals[REAL_SLOTS];
} Slots;

#define SLOT_PARAMETERS                                                                            \
    uintptr_t w0, uintptr_t w1, uintptr_t w2, uintptr_t w3, uintptr_t w4, uintptr_t w5,            \
        uintptr_t w6, uintptr_t w7, uintptr_t w8, uintptr_t w9, uintptr_t w10, uintptr_t w11,      \
        uintptr_t w12, uintptr_t w13, uintptr_t w14, uintptr_t w15, double r0, double r1

typedef void BlasFunction(SLOT_PARAMETERS);

static inline void call_with_slots(BlasFunction *function, const Slots *slots) {
    const uintptr_t *w = slots->words;
    function(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13],
             w[14], w[15], slots->reals[0], slots->reals[1]);
}

static inline const void *slot_pointer(uintptr_t word) {
    const void *pointer;
    memcpy(&pointer, &word, sizeof pointer);
    return pointer;
}

/* How one library reads its arguments. */
typedef struct {
    bool wide_integers;
    bool allows_conjugate_only;
} Dialect;

/* Describes a call of any spelling but a batch, as call_describe does. */
bool describe_slots(const Spelling *spelling, Dialect dialect, const Slots *slots, Call *call);

#endif
