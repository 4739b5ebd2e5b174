/* Telling that a call has the FLOPs of an earlier one, without describing it. */
#ifndef OPSCOPE_SHIM_BLAS_KNOWN_ARGUMENTS_H
#define OPSCOPE_SHIM_BLAS_KNOWN_ARGUMENTS_H

#include "core/call/call.h"
#include "shim/blas/arguments.h"

#include <string.h>

/* An argument that is passed by value is reached through `address`, so that all are read alike. */
typedef struct {
    const char *const *reference;
    const char *address;
    uint32_t offset, bits;
} KnownScalar;

enum { KNOWN_NUMBERS = MOST_SIZES + 1, MOST_KNOWN_FLAGS = 3 };

/* For calls whose arguments lie where the earlier one's did. It must not be moved. */
typedef struct {
    const char *const *factors[FACTOR_COUNT]; /* their arguments; the lhs's where there is no rhs */
    /* The sizes' low halves, and a part of alpha that shows it is not zero. Some may come twice. */
    KnownScalar numbers[KNOWN_NUMBERS];
    size_t flag_count;
    KnownScalar flags[MOST_KNOWN_FLAGS];
} KnownArguments;

/* For a valid call. False where more than those decides its FLOPs, or where it is not clear which
 * argument a factor is. */
bool learn_arguments(Spelling spelling, const Arguments *arguments, const Call *call,
                     KnownArguments *known);

static inline uint32_t bits_at(const char *address) {
    uint32_t bits;
    memcpy(&bits, address, sizeof bits);
    return bits;
}

static inline bool arguments_are_known(const KnownArguments *known) {
#pragma GCC unroll 4
    for (size_t i = 0; i < KNOWN_NUMBERS; i++) {
        const KnownScalar *number = &known->numbers[i];
        if (!*number->reference || bits_at(*number->reference + number->offset) != number->bits) {
            return false;
        }
    }
    for (size_t i = 0; __builtin_expect(i < known->flag_count, false); i++) {
        const KnownScalar *flag = &known->flags[i];
        if (!*flag->reference || (uint8_t) * *flag->reference != flag->bits) {
            return false;
        }
    }
    return *known->factors[ROLE_LHS] && *known->factors[ROLE_RHS];
}

#endif
