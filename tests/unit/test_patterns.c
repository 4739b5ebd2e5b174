#include "core/content/pattern.h"
#include "tests/unit/seeded.h"

#include <string.h>

enum { ROUNDS = 400, MOST_ORDER = 150, PADDING = 3, STRIDE = MOST_ORDER + PADDING };

static union {
    float singles[2 * STRIDE * MOST_ORDER];
    double doubles[2 * STRIDE * MOST_ORDER];
} memory;

static void put(const Operand *matrix, uint64_t line, uint64_t at, double real, double imaginary) {
    size_t index = (line * STRIDE + at) << is_complex(matrix->precision);
    for (size_t half = 0; half <= is_complex(matrix->precision); half++) {
        if (scalar_size(matrix->precision) == sizeof(float)) {
            memory.singles[index + half] = (float)(half ? imaginary : real);
        } else {
            memory.doubles[index + half] = half ? imaginary : real;
        }
    }
}

/* Zeros of either sign, amid padding that is not zero. */
static Operand empty_matrix(uint64_t order) {
    Operand matrix = {(const char *)&memory,
                      order,
                      order,
                      STRIDE,
                      random_below(2),
                      (Precision)random_below(PRECISION_COUNT),
                      PART_WHOLE,
                      FILL_ZERO,
                      ACCESS_READ};
    memset(&memory, 0x3f, sizeof memory);
    for (uint64_t i = 0; i < order * order; i++) {
        put(&matrix, i / order, i % order, i % 3 ? 0.0 : -0.0, i % 5 ? 0.0 : -0.0);
    }
    return matrix;
}

static void put_something(const Operand *matrix, uint64_t line, uint64_t at) {
    bool is_imaginary = is_complex(matrix->precision) && random_below(2);
    put(matrix, line, at, !is_imaginary, is_imaginary);
}

static void expect(const Operand *matrix, PatternKind kind, uint64_t extent) {
    Pattern found = pattern_of_square(matrix);
    assert_int_equal(found.kind, kind);
    assert_int_equal(found.extent, extent);
}

static void bands_have_their_width_until_one_element_lies_outside(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t order = 16 + random_below(MOST_ORDER - 16);
        uint64_t width = random_below(order / 8 + 1);
        Operand matrix = empty_matrix(order);
        for (uint64_t i = 0; i + width < order; i++) {
            put_something(&matrix, i, i + width);
            put_something(&matrix, i + width, i);
        }
        matrix.part = (Part)random_below(3);
        expect(&matrix, width ? PATTERN_BANDED : PATTERN_DIAGONAL, width);
        put_something(&matrix, 0, order - 1);
        put_something(&matrix, order - 1, 0);
        expect(&matrix, PATTERN_GENERAL, 0);
    }
}

static void blocks_and_triangles_are_told_apart(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t side = 2 + random_below(35);
        uint64_t order = side * (2 + random_below(3));
        Operand matrix = empty_matrix(order);
        bool is_lower = random_below(2);
        for (uint64_t i = 0; i < order * order; i++) {
            uint64_t line = i / order, at = i % order;
            if (line / side == at / side && (is_lower ? at <= line : at >= line)) {
                put_something(&matrix, line, at);
            }
        }
        expect(&matrix, PATTERN_BLOCKS, side);
        put_something(&matrix, is_lower * (order - 1), !is_lower * (order - 1));
        expect(&matrix, PATTERN_TRIANGULAR, 0);
        put_something(&matrix, order - 1 - is_lower, order - 2 + is_lower);
        expect(&matrix, PATTERN_GENERAL, 0);
    }
}

static void symmetry_needs_every_element(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t order = 2 + random_below(MOST_ORDER - 2);
        Operand matrix = empty_matrix(order);
        for (uint64_t line = 0; line < order; line++) {
            for (uint64_t at = 0; at <= line; at++) {
                double real = 1 + (double)random_below(99), imaginary = at < line ? real / 2 : 0;
                put(&matrix, line, at, real, imaginary);
                put(&matrix, at, line, real, -imaginary);
            }
        }
        assert_int_equal(symmetry_of(&matrix), SYMMETRY_POSITIVE);
        uint64_t line = 1 + random_below(order - 1);
        put(&matrix, line, line, -1, 0);
        assert_int_equal(symmetry_of(&matrix), SYMMETRY_PLAIN);
        put(&matrix, line, random_below(line), 0.5, 0);
        assert_int_equal(symmetry_of(&matrix), SYMMETRY_NONE);
    }
}

static void non_zeros_are_counted_exactly_up_to_a_sixteenth(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t order = 64 + random_below(MOST_ORDER - 64);
        uint64_t step = 8 + random_below(40);
        Operand matrix = empty_matrix(order);
        uint64_t count = 0;
        for (uint64_t i = random_below(step); i < order * order; i += step, count++) {
            put_something(&matrix, i / order, i % order);
        }
        Pattern found = pattern_of_factor(&matrix);
        bool is_sparse = 16 * count <= order * order;
        assert_int_equal(found.kind, is_sparse ? PATTERN_SPARSE : PATTERN_GENERAL);
        assert_int_equal(found.extent, is_sparse ? count : 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED_TEST(bands_have_their_width_until_one_element_lies_outside),
        SEEDED_TEST(blocks_and_triangles_are_told_apart), SEEDED_TEST(symmetry_needs_every_element),
        SEEDED_TEST(non_zeros_are_counted_exactly_up_to_a_sixteenth)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
