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
static size_t gather_places(const Operand *operand, char *gathered) {
    bool is_single = scalar_size(operand->precision) == sizeof(float);
    for (uint64_t place = 0; place < PROBED_PLACES; place++) {
        uint64_t line = (2 * place + 1) * operand->lines / PROBED_PLACES / 2;
        Span pieces[2] = {
            {operand_line(operand, line), operand->length * element_size(operand->precision)}};
        if (operand->part != PART_WHOLE) {
            operand_stored_bytes(operand, line, pieces);
        }
        Span piece = pieces[pieces[1].length > pieces[0].length];
        /* Steps of the golden ratio spread the places, and keep them off the diagonal. */
        uint64_t offset = piece.length * (uint16_t)(40503 * (place + 1)) >> 16;
        uint64_t scalar = 0;
        if (piece.length > 0 && is_single) {
            memcpy(&scalar, piece.data + offset - offset % sizeof(float), sizeof(float));
        } else if (piece.length > 0) {
            memcpy(&scalar, piece.data + offset - offset % sizeof(double), sizeof(double));
        }
        memcpy(gathered + place * sizeof scalar, &scalar, sizeof scalar);
    }
    return PROBED_PLACES * sizeof(uint64_t);
}

__attribute__((noinline)) static uint64_t probe_gathered(const Operand *operand, bool whole) {
    char gathered[WHOLLY_PROBED_BYTES];
    return fold_words(gathered, (whole ? gather_whole : gather_places)(operand, gathered));
}

static inline uint64_t probe_operand(const Operand *operand) {
    uint64_t bytes = operand_bytes(operand);
    bool whole = bytes <= WHOLLY_PROBED_BYTES;
    return whole && operand_is_packed(operand) ? fold_words(operand->data, bytes)
                                               : probe_gathered(operand, whole);
}

uint64_t probe_call(const Call *call) {
    return mix(call->flops + probe_operand(&call->operands[ROLE_LHS]),
               probe_operand(&call->operands[ROLE_RHS]));
}

uint64_t probe_factor(const Operand *operand) {
    return mix(operand_bytes(operand), probe_operand(operand));
}
