/* An element as identity.h sees it, in 32 bits and without branches, so that loops vectorise. */
#ifndef OPSCOPE_CORE_CONTENT_IDENTITY_WORDS_H
#define OPSCOPE_CORE_CONTENT_IDENTITY_WORDS_H

#include "core/call/operand.h"

/* A bijection. */
static inline uint32_t scramble_word(uint32_t word) {
    word = (word ^ word >> 16) * 0x21f0aaadU;
    word = (word ^ word >> 15) * 0x735a2d97U;
    return word ^ word >> 15;
}

/* As a float, since numpy inverts floats as doubles and rounds the result. */
static inline uint32_t scalar_word(const char *scalar, Precision precision) {
    uint32_t word;
    if (scalar_size(precision) == sizeof word) {
        memcpy(&word, scalar, sizeof word);
        return word;
    }
    uint64_t wide;
    memcpy(&wide, scalar, sizeof wide);
    float single = (float)load_scalar(scalar, precision);
    memcpy(&word, &single, sizeof word);
    bool is_out_of_range = (((word >> 23) + 1) & 0xfe) == 0;
    return is_out_of_range ? (uint32_t)(wide >> 32) ^ (uint32_t)wide * 0x9e3779b1U : word;
}

static inline uint32_t identity_word(const char *element, Precision precision) {
    uint32_t imaginary =
        is_complex(precision) ? scalar_word(element + scalar_size(precision), precision) : 0;
    return scalar_word(element, precision) + scramble_word(imaginary);
}

/* Of a row or a column. Odd, so that changing one word always changes a sum. */
static inline uint32_t identity_weight(uint32_t index) {
    return scramble_word(index + 1) | 1;
}

#endif
