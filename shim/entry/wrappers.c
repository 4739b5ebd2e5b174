/* The exported BLAS functions, made from the routine table. */
#include "shim/entry/intercept.h"

#define WRAPPER(name, ...)                                                                         \
    static const Spelling name##_spelling = {#name, __VA_ARGS__};                                  \
    EXPORTED BlasFunction name;                                                                    \
    void name(SLOT_PARAMETERS) {                                                                   \
        Slots slots = {{w0, w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12, w13, w14, w15},     \
                       {r0, r1}};                                                                  \
        intercept(&name##_spelling, &slots,                                                        \
                  (Caller){__builtin_return_address(0), __builtin_frame_address(0)});              \
    }

/* Libraries with 64-bit integers may add a suffix, and numpy's and scipy's wheels a prefix. */
#define RENAMINGS(SPELL, ...)                                                                      \
    SPELL(, , __VA_ARGS__)                                                                         \
    SPELL(, 64_, __VA_ARGS__)                                                                      \
    SPELL(scipy_, , __VA_ARGS__)                                                                   \
    SPELL(scipy_, 64_, __VA_ARGS__)

#define SPELL_SINGLE(prefix, suffix, name, family, precision, signature)                           \
    WRAPPER(prefix##cblas_##name##suffix, signature, {family, precision}, CONVENTION_CBLAS, NULL)  \
    WRAPPER(prefix##name##_##suffix, signature, {family, precision}, CONVENTION_FORTRAN, NULL)

#define SPELL_BATCH(prefix, suffix, name, family, precision, signature)                            \
    WRAPPER(prefix##cblas_##name##_batch##suffix, signature, {family, precision},                  \
            CONVENTION_CBLAS, &prefix##cblas_##name##suffix##_spelling)

#define SINGLE_WRAPPERS(...) RENAMINGS(SPELL_SINGLE, __VA_ARGS__)
#define BATCH_WRAPPERS(...) RENAMINGS(SPELL_BATCH, __VA_ARGS__)

ROUTINES(SINGLE_WRAPPERS)
BATCHED_ROUTINES(BATCH_WRAPPERS)
