#include "core/content/probe.h"

#include "core/base/mix.h"

enum { WHOLLY_PROBED_BYTES = 256, PROBED_PLACES = 16 };

/* One multiplication for 16 bytes: a probe costs every call, and need not be a good hash. */
static inline uint64_t fold_words(const char *bytes, size_t length) {
    uint64_t sum = 0;
    uint64_t key = 0x9e3779b97f4a7c15U;
    size_t at = 0;
    for (uint64_t words[2]; at + sizeof words <= length; at += sizeof words) {
        memcpy(words, bytes + at, sizeof words);
        key += 0xbf58476d1ce4e5b9U;
        __uint128_t product = (__uint128_t)(words[0] ^ key) * (words[1] ^ (key << 32 | key >> 32));
        sum += (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    for (uint32_t word; at < length; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        sum = (sum ^ sum >> 32) * 0x94d049bb133111ebU + word;
    }
    return sum;
}

static size_t gather_whole(const Operand *operand, char *gathered) {
    size_t length = 0;
    for (uint64_t line = 0; line < operand->lines; line++) {
        Span pieces[2];
        operand_stored_bytes(operand, line, pieces);
        for (size_t i = 0; i < 2; i++) {
            memcpy(gathered + length, pieces[i].data, pieces[i].length);
            length += pieces[i].length;
        }
    }
    return length;
}

/* The low word of a double is often zero, so a place is a whole scalar. */
static inline uint64_t fold_places(const Operand *operand, size_t scalar_bytes, bool is_whole) {
    uint64_t scalars[PROBED_PLACES];
    size_t element_bytes = scalar_bytes << is_complex(operand->precision);
#pragma GCC unroll 16
    for (uint64_t place = 0; place < PROBED_PLACES; place++) {
        uint64_t line = (2 * place + 1) * operand->lines / PROBED_PLACES / 2;
        uint64_t first = 0;
        uint64_t count = operand->length;
        if (!is_whole && line < count) {
            first = operand->part == PART_FROM_DIAGONAL ? line + 1 : 0;
            count = operand->part == PART_FROM_DIAGONAL ? count - first : line;
        }
        /* Steps of the golden ratio spread the places, and keep them off the diagonal. */
        uint64_t offset = first + (count * (uint16_t)(40503 * (place + 1)) >> 16);
        const char *element = operand->data + ((int64_t)line * operand->stride + (int64_t)offset) *
                                                  (int64_t)element_bytes;
        scalars[place] = 0;
        if (is_whole || count > 0) {
            /* Of complex numbers, every other place is an imaginary part. */
            memcpy(&scalars[place], element + place % 2 * (element_bytes - scalar_bytes),
                   scalar_bytes);
        }
    }
    return fold_words((const char *)scalars, sizeof scalars);
}

__attribute__((noinline)) static uint64_t probe_places(const Operand *operand) {
    bool is_single = scalar_size(operand->precision) == sizeof(float);
    if (operand->part == PART_WHOLE) {
        return is_single ? fold_places(operand, sizeof(float), true)
                         : fold_places(operand, sizeof(double), true);
    }
    return is_single ? fold_places(operand, sizeof(float), false)
                     : fold_places(operand, sizeof(double), false);
}

__attribute__((noinline)) static uint64_t probe_gathered(const Operand *operand) {
    char gathered[WHOLLY_PROBED_BYTES];
    return fold_words(gathered, gather_whole(operand, gathered));
}

static inline uint64_t probe_operand(const Operand *operand) {
    uint64_t bytes = operand_bytes(operand);
    if (bytes > WHOLLY_PROBED_BYTES) {
        return probe_places(operand);
    }
    return operand_is_packed(operand) || bytes == 0 ? fold_words(operand->data, bytes)
                                                    : probe_gathered(operand);
}

uint64_t probe_call(const Call *call) {
    return mix(call->flops + probe_operand(&call->operands[ROLE_LHS]),
               probe_operand(&call->operands[ROLE_RHS]));
}

uint64_t probe_factor(const Operand *operand) {
    return mix(operand_bytes(operand), probe_operand(operand));
}
