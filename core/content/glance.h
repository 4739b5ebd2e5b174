/* The briefest look at a call: at two scalars in the first line of each factor. As a probe is, it
 * is equal wherever the product's fingerprint is. */
#ifndef OPSCOPE_CORE_CONTENT_GLANCE_H
#define OPSCOPE_CORE_CONTENT_GLANCE_H

#include "core/call/operand.h"

/* They depend on a factor's sizes alone, and not on its strides or on which way it is stored. */
typedef struct {
    uint32_t offsets[2]; /* in bytes, of 32 bits each */
    uint64_t mask;       /* 0 where nothing is sure to be stored there */
} GlancePlaces;

static inline GlancePlaces glance_places(const Operand *factor) {
    if (factor->part != PART_WHOLE || factor->lines == 0) {
        return (GlancePlaces){0};
    }
    /* Of a double, where the exponent ends: small whole numbers and near neighbours both differ. */
    uint32_t first = scalar_size(factor->precision) == sizeof(double) ? 3 : 0;
    uint64_t side = factor->lines < factor->length ? factor->lines : factor->length;
    uint32_t second = (uint32_t)((uint16_t)(side - 1) * element_size(factor->precision));
    return (GlancePlaces){{first, first + second}, UINT64_MAX};
}

__attribute__((no_sanitize("address", "thread"))) static inline uint64_t
glance_at(const char *data, const GlancePlaces *places) {
    uint32_t bits[2];
    __builtin_memcpy(&bits[0], data + places->offsets[0], sizeof *bits);
    __builtin_memcpy(&bits[1], data + places->offsets[1], sizeof *bits);
    return (bits[0] + ((uint64_t)bits[1] << 29)) & places->mask;
}

/* Its top bits are the best. */
static inline uint64_t glance_of(uint64_t lhs, uint64_t rhs) {
    __uint128_t product = (__uint128_t)(lhs ^ 0x9e3779b97f4a7c15U) * (rhs ^ 0xbf58476d1ce4e5b9U);
    return ((uint64_t)product ^ (uint64_t)(product >> 64)) * 0x94d049bb133111ebU;
}

static inline uint64_t glance_at_factors(const Operand factors[FACTOR_COUNT]) {
    uint64_t seen[FACTOR_COUNT] = {0};
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        GlancePlaces places = glance_places(&factors[role]);
        seen[role] = places.mask ? glance_at(factors[role].data, &places) : 0;
    }
    return glance_of(seen[ROLE_LHS], seen[ROLE_RHS]);
}

#endif
