#include "core/content/pattern.h"

#include "core/content/special.h"

enum { BAND_ONE_IN = 8, BLOCK_ONE_IN = 2, SPARSE_ONE_IN = 16, CHUNK = 32 };

static bool has_zeros(const Operand *matrix, uint64_t line, uint64_t from, uint64_t to) {
    return elements_are_zeros(operand_line(matrix, line) + from * element_size(matrix->precision),
                              to - from, matrix->precision);
}

/* How far from the diagonal a line's outermost non-zero lies, towards its end or its start. */
static uint64_t reach_of(const Operand *matrix, uint64_t line, bool forwards) {
    uint64_t reach = forwards ? matrix->length - 1 - line : line;
    for (uint64_t step = CHUNK; step > 0; step /= CHUNK) {
        while (reach >= step &&
               (forwards ? has_zeros(matrix, line, line + reach + 1 - step, line + reach + 1)
                         : has_zeros(matrix, line, line - reach, line - reach + step))) {
            reach -= step;
        }
    }
    return reach;
}

static uint64_t larger_of(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

typedef struct {
    uint64_t ahead, behind; /* the band's widths */
    uint64_t block_start, block_end, largest_block;
} Envelope;

static void add_line(Envelope *envelope, uint64_t line, uint64_t ahead, uint64_t behind) {
    envelope->ahead = larger_of(envelope->ahead, ahead);
    envelope->behind = larger_of(envelope->behind, behind);
    if (line - behind >= envelope->block_end) {
        envelope->block_start = line;
    } else if (line - behind < envelope->block_start) {
        envelope->block_start = 0; /* earlier blocks are forgotten, so it joins them all */
    }
    envelope->block_end = larger_of(envelope->block_end, line + ahead + 1);
    envelope->largest_block =
        larger_of(envelope->largest_block, envelope->block_end - envelope->block_start);
}

static Pattern pattern_of_envelope(const Envelope *envelope, const Operand *matrix) {
    uint64_t width = larger_of(envelope->ahead, envelope->behind);
    if (width == 0) {
        return (Pattern){PATTERN_DIAGONAL, 0};
    }
    if (envelope->largest_block <= matrix->lines / BLOCK_ONE_IN) {
        return (Pattern){PATTERN_BLOCKS, envelope->largest_block};
    }
    if (width <= matrix->lines / BAND_ONE_IN) {
        return (Pattern){PATTERN_BANDED, width};
    }
    bool is_triangular = matrix->part == PART_WHOLE && !(envelope->ahead && envelope->behind);
    return (Pattern){is_triangular ? PATTERN_TRIANGULAR : PATTERN_GENERAL, 0};
}

Pattern pattern_of_square(const Operand *matrix) {
    /* Lines that end at the diagonal are read from the last, so that they point ahead too. */
    bool forwards = matrix->part != PART_UP_TO_DIAGONAL;
    Envelope envelope = {0};
    Pattern pattern = {PATTERN_DIAGONAL, 0};
    for (uint64_t i = 0; i < matrix->lines && pattern.kind != PATTERN_GENERAL; i++) {
        uint64_t line = forwards ? i : matrix->lines - 1 - i;
        add_line(&envelope, i, reach_of(matrix, line, forwards),
                 matrix->part == PART_WHOLE ? reach_of(matrix, line, false) : 0);
        pattern = pattern_of_envelope(&envelope, matrix);
    }
    return pattern;
}

/* A band of lines at a time, so that each cache line across them is fetched once. */
static inline __attribute__((always_inline)) bool is_hermitian(const Operand *matrix,
                                                               Precision precision) {
    size_t size = element_size(precision);
    size_t step = (size_t)matrix->stride * size;
    for (uint64_t first = 0; first < matrix->lines; first += CHUNK) {
        uint64_t end = first + CHUNK < matrix->lines ? first + CHUNK : matrix->lines;
        for (uint64_t i = 0; i < end; i++) {
            for (uint64_t line = larger_of(first, i); line < end; line++) {
                const char *own = matrix->data + line * step + i * size;
                const char *mirror = matrix->data + i * step + line * size;
                if (load_scalar(own, precision) != load_scalar(mirror, precision) ||
                    (is_complex(precision) && load_scalar(own + size / 2, precision) !=
                                                  -load_scalar(mirror + size / 2, precision))) {
                    return false;
                }
            }
        }
    }
    return true;
}

static bool has_positive_diagonal(const Operand *matrix) {
    uint64_t i = 0;
    while (i < matrix->lines && operand_element(matrix, i, i).real > 0) {
        i++;
    }
    return i == matrix->lines;
}

Symmetry symmetry_of(const Operand *matrix) {
    bool is_symmetric =
        matrix->part == PART_WHOLE &&
        (matrix->precision == PRECISION_D ? is_hermitian(matrix, PRECISION_D)
                                          : is_hermitian(matrix, matrix->precision));
    if (!is_symmetric) {
        return SYMMETRY_NONE;
    }
    return has_positive_diagonal(matrix) ? SYMMETRY_POSITIVE : SYMMETRY_PLAIN;
}

/* By their bits, which the compiler can do many at a time. -0 counts as zero. */
static inline __attribute__((always_inline)) uint32_t count_in(const char *start, uint64_t count,
                                                               Precision precision) {
    size_t words = element_size(precision) / sizeof(uint32_t);
    uint32_t non_zeros = 0;
    for (uint64_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        for (size_t at = 0; at < words; at++) {
            uint32_t word;
            memcpy(&word, start + (i * words + at) * sizeof word, sizeof word);
            bits |= word << (scalar_size(precision) == sizeof word || at % 2 == 1);
        }
        non_zeros += bits != 0;
    }
    return non_zeros;
}

static uint32_t count_non_zeros(const char *start, uint64_t count, Precision precision) {
    if (is_complex(precision)) {
        return count_in(start, count, precision);
    }
    return precision == PRECISION_S ? count_in(start, count, PRECISION_S)
                                    : count_in(start, count, PRECISION_D);
}

Pattern pattern_of_factor(const Operand *factor) {
    /* The first lines may be fuller than the rest, but not by so much. */
    enum { EARLY_ONE_IN = 4, EARLY_ALLOWANCE = 128, PIECE = 256 };
    uint64_t most = factor->lines * factor->length / SPARSE_ONE_IN;
    uint64_t count = 0;
    for (uint64_t line = 0; line < factor->lines; line++) {
        for (uint64_t from = 0; from < factor->length; from += PIECE) {
            uint64_t to = from + PIECE < factor->length ? from + PIECE : factor->length;
            count +=
                count_non_zeros(operand_line(factor, line) + from * element_size(factor->precision),
                                to - from, factor->precision);
            if (count > most ||
                count > EARLY_ALLOWANCE + (line * factor->length + to) / EARLY_ONE_IN) {
                return (Pattern){PATTERN_GENERAL, 0};
            }
        }
    }
    return (Pattern){PATTERN_SPARSE, count};
}
