#include "core/content/special.h"

enum { LEAST_SIDE = 8, LEAST_HALVED_SIDE = 32, CHUNK_BYTES = 64 };

bool elements_are_zeros(const char *start, uint64_t count, Precision precision) {
    const uint32_t magnitude = UINT32_MAX >> 1;
    const uint32_t masks[] = {scalar_size(precision) == sizeof(float) ? magnitude : UINT32_MAX,
                              magnitude};
    size_t bytes = count * element_size(precision);
    uint32_t bits = 0;
    size_t at = 0;
    for (uint32_t words[CHUNK_BYTES / 4]; at + sizeof words <= bytes && !bits; at += sizeof words) {
        memcpy(words, start + at, sizeof words);
        for (size_t i = 0; i < CHUNK_BYTES / 4; i++) {
            bits |= words[i] & masks[i % 2];
        }
    }
    for (uint32_t word; at < bytes && !bits; at += sizeof word) {
        memcpy(&word, start + at, sizeof word);
        bits = word & masks[at / sizeof word % 2];
    }
    return bits == 0;
}

typedef enum { BEFORE_DIAGONAL, ON_DIAGONAL, AFTER_DIAGONAL, EVERYWHERE } Zone;

static bool is_zero_in(const Operand *operand, Zone zone) {
    for (uint64_t line = 0; line < operand->lines; line++) {
        uint64_t diagonal = line < operand->length ? line : operand->length;
        uint64_t after = diagonal + (line < operand->length);
        const uint64_t bounds[][2] = {
            {0, diagonal}, {diagonal, after}, {after, operand->length}, {0, operand->length}};
        if (!elements_are_zeros(operand_line(operand, line) +
                                    bounds[zone][0] * element_size(operand->precision),
                                bounds[zone][1] - bounds[zone][0], operand->precision)) {
            return false;
        }
    }
    return true;
}

static bool has_unit_diagonal(const Operand *operand) {
    for (uint64_t i = 0; i < operand->lines; i++) {
        Element element = operand_element(operand, i, i);
        if (element.real != 1 || element.imaginary != 0) {
            return false;
        }
    }
    return true;
}

/* A band or a few elements make a sparse matrix, for which a triangular product is no remedy. */
static bool fills_its_triangle(const Operand *operand) {
    uint64_t side = operand->lines;
    size_t size = element_size(operand->precision);
    uint64_t filled = 0;
    for (uint64_t line = 0; line < side / 2; line++) {
        filled += !elements_are_zeros(operand_line(operand, line) + (side + line) / 2 * size,
                                      side - (side + line) / 2, operand->precision) ||
                  !elements_are_zeros(operand_line(operand, side - 1 - line), (side - line) / 2,
                                      operand->precision);
    }
    return filled >= side / 4;
}

static bool is_constant(const Operand *operand) {
    size_t size = element_size(operand->precision);
    size_t bytes = operand->length * size;
    bool is_same = memcmp(operand->data, operand->data + size, bytes - size) == 0;
    for (uint64_t line = 1; line < operand->lines && is_same; line++) {
        is_same = memcmp(operand->data, operand_line(operand, line), bytes) == 0;
    }
    /* A matrix of NaNs is a fault, and no chance to save. */
    Element first = operand_element(operand, 0, 0);
    return is_same && first.real - first.real == 0 && first.imaginary - first.imaginary == 0;
}

Special special_of(const Operand *operand) {
    if (operand->lines < LEAST_SIDE || operand->length < LEAST_SIDE) {
        return is_zero_in(operand, EVERYWHERE) ? SPECIAL_ZERO : SPECIAL_NONE;
    }
    bool is_square = operand->lines == operand->length;
    int zero_halves = is_zero_in(operand, BEFORE_DIAGONAL) + is_zero_in(operand, AFTER_DIAGONAL);
    if (zero_halves == 2 && is_zero_in(operand, ON_DIAGONAL)) {
        return SPECIAL_ZERO;
    }
    if (zero_halves == 2) {
        return is_square && has_unit_diagonal(operand) ? SPECIAL_IDENTITY : SPECIAL_DIAGONAL;
    }
    if (zero_halves == 1) {
        bool is_large = is_square && operand->lines >= LEAST_HALVED_SIDE;
        return is_large && fills_its_triangle(operand) ? SPECIAL_TRIANGULAR : SPECIAL_NONE;
    }
    return is_constant(operand) ? SPECIAL_CONSTANT : SPECIAL_NONE;
}

static inline bool mirrors(const char *own, const char *other, size_t size, bool conjugated) {
    size_t last_word = size - sizeof(uint32_t);
    uint32_t words[2];
    memcpy(&words[0], own + last_word, sizeof *words);
    memcpy(&words[1], other + last_word, sizeof *words);
    return memcmp(own, other, last_word) == 0 && (words[0] ^ words[1]) == (uint32_t)conjugated
                                                                              << 31;
}

/* A band of lines at a time, so that each cache line of `b` is fetched once. */
static inline __attribute__((always_inline)) bool
mirror_each_other(const Operand *a, const Operand *b, size_t size, bool conjugated) {
    enum { BAND = 16 };
    bool lines_agree = a->by_rows != b->by_rows;
    int64_t own_step = a->stride * (int64_t)size;
    int64_t line_step = (lines_agree ? b->stride : 1) * (int64_t)size;
    int64_t element_step = (lines_agree ? 1 : b->stride) * (int64_t)size;
    int64_t band = lines_agree ? 1 : BAND;
    for (int64_t first = 0, lines = (int64_t)a->lines; first < lines; first += band) {
        int64_t end = first + band < lines ? first + band : lines;
        for (int64_t i = 0; i < (int64_t)a->length; i++) {
            for (int64_t line = first; line < end; line++) {
                if (!mirrors(a->data + line * own_step + i * (int64_t)size,
                             b->data + line * line_step + i * element_step, size, conjugated)) {
                    return false;
                }
            }
        }
    }
    return true;
}

bool operands_are_transposes(const Operand *a, const Operand *b) {
    if (operand_rows(a) != operand_columns(b) || operand_columns(a) != operand_rows(b) ||
        operand_rows(a) < LEAST_HALVED_SIDE) {
        return false;
    }
    if (a->data == b->data && a->stride == b->stride && a->by_rows != b->by_rows) {
        return true;
    }
    size_t size = element_size(a->precision);
    if (!is_complex(a->precision)) {
        return size == sizeof(float) ? mirror_each_other(a, b, sizeof(float), false)
                                     : mirror_each_other(a, b, sizeof(double), false);
    }
    return mirror_each_other(a, b, size, false) || mirror_each_other(a, b, size, true);
}
