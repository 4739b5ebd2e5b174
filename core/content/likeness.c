#include "core/content/likeness.h"

#include "core/base/mix.h"

enum { PROBED = 6 };

/* As a float, since numpy inverts floats as doubles and rounds the result. */
static inline uint64_t scalar_bits(const char *scalar, Precision precision) {
    float single = (float)load_scalar(scalar, precision);
    uint32_t bits;
    memcpy(&bits, scalar_size(precision) == sizeof single ? (const void *)scalar : &single,
           sizeof bits);
    uint64_t wide = bits;
    bool is_out_of_range = (((bits >> 23) + 1) & 0xfe) == 0;
    if (scalar_size(precision) == sizeof wide && is_out_of_range) {
        memcpy(&wide, scalar, sizeof wide);
    }
    return wide;
}

static inline uint64_t bits_at(const char *element, Precision precision) {
    uint64_t imaginary =
        is_complex(precision) ? scalar_bits(element + scalar_size(precision), precision) : 0;
    return scalar_bits(element, precision) + (imaginary << 32 | imaginary >> 32);
}

static uint64_t element_bits(const Operand *operand, uint64_t row, uint64_t column) {
    uint64_t line = operand->by_rows ? row : column;
    uint64_t offset = operand->by_rows ? column : row;
    bool is_stored =
        operand->part == PART_WHOLE || (offset < line) == (operand->part == PART_UP_TO_DIAGONAL);
    size_t size = element_size(operand->precision);
    const char *element =
        operand_line(operand, is_stored ? line : offset) + (is_stored ? offset : line) * size;
    return bits_at(element, operand->precision);
}

uint64_t likeness_probe(const Operand *operand, bool transposed) {
    /* In 256ths of each side. One is on the diagonal, which programs like to add to. */
    static const uint8_t places[PROBED][2] = {{0, 0},     {37, 201}, {101, 19},
                                              {149, 233}, {197, 83}, {255, 131}};
    uint64_t rows = transposed ? operand_columns(operand) : operand_rows(operand);
    uint64_t columns = transposed ? operand_rows(operand) : operand_columns(operand);
    uint64_t probe = rows << 32 ^ columns;
    for (size_t i = 0; i < PROBED; i++) {
        uint64_t row = places[i][0] * rows >> 8;
        uint64_t column = places[i][1] * columns >> 8;
        probe = (probe ^ probe >> 29) * 0x9e3779b97f4a7c15U +
                element_bits(operand, transposed ? column : row, transposed ? row : column);
    }
    return nonzero(scramble(probe));
}

static inline uint64_t weight_of(uint64_t index) {
    uint64_t weight = (index + 1) * 0x9e3779b97f4a7c15U;
    return (weight ^ weight >> 29) | 1;
}

static inline uint64_t sum_part(const char *line, uint64_t first, uint64_t end,
                                Precision precision) {
    uint64_t sum = 0;
    for (uint64_t i = first; i < end; i++) {
        __uint128_t spread = (__uint128_t)(bits_at(line + i * element_size(precision), precision) ^
                                           0x94d049bb133111ebU) *
                             0xbf58476d1ce4e5b9U;
        sum += ((uint64_t)spread ^ (uint64_t)(spread >> 64)) * weight_of(i);
    }
    return sum;
}

static uint64_t sum_line(const Operand *operand, uint64_t line, uint64_t first, uint64_t end) {
    const char *start = operand_line(operand, line);
    if (operand->precision == PRECISION_S) {
        return sum_part(start, first, end, PRECISION_S);
    }
    return operand->precision == PRECISION_D ? sum_part(start, first, end, PRECISION_D)
                                             : sum_part(start, first, end, operand->precision);
}

/* Each scrambled element counts with the weights of its row and of its column, multiplied. */
uint64_t likeness_digest(const Operand *operand) {
    uint64_t digest = 0;
    for (uint64_t line = 0; line < operand->lines; line++) {
        uint64_t sum;
        if (operand->part == PART_WHOLE) {
            sum = sum_line(operand, line, 0, operand->length);
        } else {
            bool is_before = operand->part == PART_UP_TO_DIAGONAL;
            sum = sum_line(operand, line, line, line + 1) +
                  2 * sum_line(operand, line, is_before ? 0 : line + 1,
                               is_before ? line : operand->length);
        }
        digest += sum * weight_of(line);
    }
    return nonzero(digest);
}
