/* Factors so special that their product needs no general one. Every element is checked, up to the
 * first that disagrees, so a dense operand costs next to nothing. */
#ifndef OPSCOPE_CORE_CONTENT_SPECIAL_H
#define OPSCOPE_CORE_CONTENT_SPECIAL_H

#include "core/call/operand.h"

/* The more specific ones first. */
typedef enum {
    SPECIAL_NONE,
    SPECIAL_ZERO,
    SPECIAL_IDENTITY,
    SPECIAL_DIAGONAL,
    SPECIAL_CONSTANT,
    SPECIAL_TRIANGULAR,
    SPECIAL_SYMMETRIC, /* of a product: one factor is the other's transpose */
    SPECIAL_COUNT
} Special;

/* Of adjacent elements. Here and below, -0 counts as zero. */
bool elements_are_zeros(const char *start, uint64_t count, Precision precision);

/* These take whole operands. A vector or thin matrix can only be zero. */
Special special_of(const Operand *operand);

/* Bit for bit, or else conjugated throughout. */
bool operands_are_transposes(const Operand *a, const Operand *b);

/* Whether it is the identity, as a solve that inverts has it for its right-hand side. */
static inline bool operand_is_identity(const Operand *operand) {
    return operand->lines == operand->length && special_of(operand) == SPECIAL_IDENTITY;
}

#endif
