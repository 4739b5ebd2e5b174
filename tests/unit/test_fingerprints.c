#include "tests/unit/seeded.h"

#include "core/content/fingerprint.h"
#include "core/content/glance.h"
#include "core/content/identity.h"
#include "core/content/probe.h"
#include "core/content/sample.h"

#include <xxhash.h>

enum { ROUNDS = 1500, LONGEST = 150 };

typedef struct {
    Operand view;
    char *memory; /* ends with the last stored element, so ASan sees a read past it */
} Matrix;

static Matrix random_matrix(bool may_be_triangle) {
    Operand view = {.lines = 1 + random_below(random_below(4) ? 20 : LONGEST),
                    .length = 1 + random_below(random_below(4) ? 20 : LONGEST),
                    .by_rows = random_below(2),
                    .precision = (Precision)random_below(PRECISION_COUNT)};
    if (may_be_triangle && random_below(3) == 0) {
        view.length = view.lines;
        view.part = random_below(2) ? PART_UP_TO_DIAGONAL : PART_FROM_DIAGONAL;
        view.fill = (Fill)random_below(is_complex(view.precision) ? 4 : 3);
    }
    view.stride = (int64_t)(view.length + (random_below(2) ? random_below(9) : 0));
    size_t size = element_size(view.precision);
    size_t last_line = (view.lines - 1) * (size_t)view.stride * size;
    char *memory = malloc(last_line + view.length * size);
    assert_non_null(memory);
    for (size_t i = 0; i < last_line + view.length * size; i++) {
        memory[i] = (char)random_bits();
    }
    view.data = memory;
    if (view.length == 1 && random_below(2)) {
        view.data += last_line;
        view.stride = -view.stride;
    }
    return (Matrix){view, memory};
}

static const char *address_of(const Operand *view, uint64_t line, uint64_t offset) {
    return view->data + ((int64_t)line * view->stride + (int64_t)offset) *
                            (int64_t)element_size(view->precision);
}

static size_t bytes_read(const Operand *view, uint64_t line, uint64_t offset) {
    size_t size = element_size(view->precision);
    if (view->part == PART_WHOLE) {
        return size;
    }
    if (line == offset) {
        const size_t on_diagonal[] = {
            [FILL_ZERO] = size, [FILL_SYMMETRIC] = size, [FILL_HERMITIAN] = size / 2};
        return on_diagonal[view->fill];
    }
    return (offset < line) == (view->part == PART_UP_TO_DIAGONAL) ? size : 0;
}

static uint64_t hash_of_packed_copy(const Operand *view) {
    static char packed[(size_t)LONGEST * LONGEST * 16];
    size_t length = 0;
    for (uint64_t line = 0; line < view->lines; line++) {
        for (uint64_t offset = 0; offset < view->length; offset++) {
            memcpy(packed + length, address_of(view, line, offset), bytes_read(view, line, offset));
            length += bytes_read(view, line, offset);
        }
    }
    return XXH3_64bits(packed, length);
}

static void every_path_hashes_like_a_packed_copy(void **state) {
    (void)state;
    const VectorPath *paths[MOST_VECTOR_PATHS];
    size_t path_count = vector_paths(paths);
    assert_string_equal(paths[path_count - 1]->name, "portable");
    for (int round = 0; round < ROUNDS; round++) {
        Matrix matrix = random_matrix(true);
        for (size_t i = 0; i < path_count; i++) {
            assert_int_equal(fingerprint_operand(paths[i], &matrix.view),
                             hash_of_packed_copy(&matrix.view));
        }
        free(matrix.memory);
    }
}

typedef struct {
    uint64_t rows[LONGEST], columns[LONGEST];
} Digests;

static Digests digests_of(const VectorPath *path, const Operand *view) {
    size_t words =
        digest_words(view->lines > view->length ? view->lines : view->length, view->precision);
    uint32_t *keys = malloc(words * sizeof *keys);
    uint32_t *sums = malloc(2 * words * sizeof *sums);
    for (size_t i = 0; keys && i < words; i++) {
        keys[i] = line_key(i);
    }
    Digests digests = {{0}, {0}};
    path->digest_lines(view, &(LineDigests){keys, sums, digests.rows, digests.columns});
    free(keys);
    free(sums);
    return digests;
}

/* The same matrix, stored the other way round. */
static Matrix restored(const Operand *view) {
    size_t size = element_size(view->precision);
    char *memory = malloc(view->lines * view->length * size);
    assert_non_null(memory);
    for (uint64_t line = 0; line < view->lines; line++) {
        for (uint64_t offset = 0; offset < view->length; offset++) {
            memcpy(memory + (offset * view->lines + line) * size, address_of(view, line, offset),
                   size);
        }
    }
    return (Matrix){{.data = memory,
                     .lines = view->length,
                     .length = view->lines,
                     .stride = (int64_t)view->lines,
                     .by_rows = !view->by_rows,
                     .precision = view->precision},
                    memory};
}

static void a_sample_is_that_of_a_packed_copy(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        Matrix matrix = random_matrix(false);
        Matrix turned = restored(&matrix.view);
        Matrix packed = restored(&turned.view);
        Sample found;
        Sample expected;
        sample_take(&matrix.view, &found);
        sample_take(&packed.view, &expected);
        assert_memory_equal(&found, &expected, sizeof found);
        free(matrix.memory);
        free(turned.memory);
        free(packed.memory);
    }
}

static void line_digests_agree_between_paths_and_layouts(void **state) {
    (void)state;
    const VectorPath *paths[MOST_VECTOR_PATHS];
    size_t path_count = vector_paths(paths);
    for (int round = 0; round < ROUNDS; round++) {
        Matrix matrix = random_matrix(false);
        Matrix other = restored(&matrix.view);
        Digests expected = digests_of(&vector_portable, &other.view);
        for (size_t i = 0; i < path_count; i++) {
            Digests found = digests_of(paths[i], &matrix.view);
            assert_memory_equal(&found, &expected, sizeof found);
        }
        free(matrix.memory);
        free(other.memory);
    }
}

static void one_changed_bit_changes_its_row_and_column_alone(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        Matrix matrix = random_matrix(false);
        const Operand *view = &matrix.view;
        Digests before = digests_of(&vector_portable, view);
        uint64_t line = random_below(view->lines);
        uint64_t offset = random_below(view->length);
        char *byte = matrix.memory + (address_of(view, line, offset) - matrix.memory) +
                     random_below(element_size(view->precision));
        *byte = (char)(*byte ^ 1 << random_below(8));
        Digests after = digests_of(&vector_portable, view);
        for (uint64_t i = 0; i < LONGEST; i++) {
            assert_int_equal(after.rows[i] != before.rows[i], i == (view->by_rows ? line : offset));
            assert_int_equal(after.columns[i] != before.columns[i],
                             i == (view->by_rows ? offset : line));
        }
        free(matrix.memory);
    }
}

static void only_zero_lines_digest_to_zero(void **state) {
    (void)state;
    const float values[] = {0.0F, -0.0F, 0.0F, 0.0F, 1e-45F, 0.0F};
    Operand view = {
        .data = (const char *)values, .lines = 2, .length = 3, .stride = 3, .by_rows = true};
    Digests digests = digests_of(&vector_portable, &view);
    assert_true(digests.rows[0] == 0 && digests.columns[0] == 0 && digests.columns[2] == 0);
    assert_true(digests.rows[1] != 0 && digests.columns[1] != 0);
}

static int by_value(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Rows that differ only in signs are the hardest case for a sum of products. */
static void rows_of_plus_and_minus_one_do_not_collide(void **state) {
    (void)state;
    enum { WIDTH = 18, ROWS = 1 << WIDTH };
    static uint64_t seen[ROWS];
    for (size_t row = 0; row < ROWS; row++) {
        float values[WIDTH];
        for (size_t i = 0; i < WIDTH; i++) {
            values[i] = row >> i & 1 ? 1.0F : -1.0F;
        }
        Operand view = {.data = (const char *)values, .lines = 1, .length = WIDTH, .by_rows = true};
        seen[row] = digests_of(&vector_portable, &view).rows[0];
    }
    qsort(seen, ROWS, sizeof *seen, by_value);
    for (size_t row = 1; row < ROWS; row++) {
        assert_int_not_equal(seen[row], seen[row - 1]);
    }
}

/* One mask on every subset of a row's words: the edits that cancel in a linear digest. */
static void check_masked_subsets(uint32_t mask, bool constant, Precision precision) {
    enum { WIDTH = 12, VARIANTS = 1 << WIDTH, DIGESTS = 3 };
    static uint64_t seen[DIGESTS][VARIANTS];
    uint32_t base[WIDTH];
    for (size_t i = 0; i < WIDTH; i++) {
        base[i] = constant && i > 0 ? base[0] : 0x3f800000 | (uint32_t)random_below(1 << 23);
    }
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        uint32_t words[WIDTH];
        for (size_t i = 0; i < WIDTH; i++) {
            words[i] = variant >> i & 1 ? base[i] ^ mask : base[i];
        }
        uint64_t elements = sizeof words / element_size(precision);
        Operand along = {.data = (const char *)words,
                         .lines = 1,
                         .length = elements,
                         .by_rows = true,
                         .precision = precision};
        Operand across = {.data = along.data,
                          .lines = elements,
                          .length = 1,
                          .stride = 1,
                          .precision = precision};
        seen[0][variant] = digests_of(&vector_portable, &along).rows[0];
        seen[1][variant] = digests_of(&vector_portable, &across).rows[0];
        seen[2][variant] = fingerprint_operand(&vector_portable, &along);
    }
    for (size_t digest = 0; digest < DIGESTS; digest++) {
        qsort(seen[digest], VARIANTS, sizeof(uint64_t), by_value);
        for (size_t i = 1; i < VARIANTS; i++) {
            assert_int_not_equal(seen[digest][i], seen[digest][i - 1]);
        }
    }
}

static void no_digest_collides_on_masked_words(void **state) {
    (void)state;
    /* Those that undo a shift and exclusive-or, then every single bit, then some of a few bits. */
    static const uint32_t chosen[] = {0x80010022, 0x80008000, 0x80010002, 0xffffffff};
    const size_t count = sizeof chosen / sizeof *chosen;
    for (size_t i = 0; i < count + 32 + 24; i++) {
        uint32_t mask = i < count ? chosen[i] : 1U << (i - count) % 32;
        mask |= i < count + 32 ? 0 : 1U << 31 | 1U << random_below(32);
        check_masked_subsets(mask, false, (Precision)(i % PRECISION_COUNT));
        check_masked_subsets(mask, true, (Precision)(i % PRECISION_COUNT));
    }
}

static void swapping_two_elements_changes_their_row(void **state) {
    (void)state;
    enum { WIDTH = 70, PAIRS = WIDTH * (WIDTH - 1) / 2 };
    uint64_t seen[PAIRS + 1];
    float values[WIDTH];
    Operand view = {.data = (const char *)values, .lines = 1, .length = WIDTH, .by_rows = true};
    size_t count = 0;
    for (size_t i = 0; i < WIDTH; i++) {
        for (size_t j = i == 0 ? 0 : i + 1; j < WIDTH; j++) {
            for (size_t place = 0; place < WIDTH; place++) {
                values[place] = (float)(place + 1);
            }
            values[i] = (float)(j + 1);
            values[j] = (float)(i + 1);
            seen[count++] = digests_of(&vector_portable, &view).rows[0];
        }
    }
    qsort(seen, count, sizeof *seen, by_value);
    for (size_t i = 1; i < count; i++) {
        assert_int_not_equal(seen[i], seen[i - 1]);
    }
}

static void a_probe_and_a_glance_read_only_what_is_stored(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        Matrix matrix = random_matrix(true);
        const Operand *view = &matrix.view;
        Call call = {.operands = {*view}};
        uint64_t before = probe_call(&call);
        uint64_t glance = glance_at_factors(call.operands);
        for (uint64_t line = 0; line < view->lines; line++) {
            for (uint64_t offset = 0; offset < view->length; offset++) {
                size_t read = bytes_read(view, line, offset);
                memset((char *)address_of(view, line, offset) + read, 0,
                       element_size(view->precision) - read);
            }
        }
        assert_int_equal(probe_call(&call), before);
        assert_int_equal(glance_at_factors(call.operands), glance);
        free(matrix.memory);
    }
}

static void an_identity_is_the_same_on_every_path_and_for_the_transpose(void **state) {
    (void)state;
    const VectorPath *paths[MOST_VECTOR_PATHS];
    size_t path_count = vector_paths(paths);
    for (int round = 0; round < ROUNDS; round++) {
        Matrix matrix = random_matrix(false);
        Matrix other = restored(&matrix.view);
        uint64_t expected = identity_digest(&vector_portable, &other.view);
        for (size_t i = 0; i < path_count; i++) {
            assert_int_equal(identity_digest(paths[i], &matrix.view), expected);
        }
        free(matrix.memory);
        free(other.memory);
    }
}

static void an_identity_of_a_rounded_triangle_is_that_of_the_whole(void **state) {
    (void)state;
    static double doubles[LONGEST * LONGEST];
    static float singles[LONGEST * LONGEST];
    const VectorPath *paths[MOST_VECTOR_PATHS];
    size_t path_count = vector_paths(paths);
    for (int round = 0; round < ROUNDS; round++) {
        const VectorPath *path = paths[random_below(path_count)];
        uint64_t n = 1 + random_below(60);
        for (uint64_t i = 0; i < n; i++) {
            for (uint64_t j = 0; j <= i; j++) {
                doubles[i * n + j] = doubles[j * n + i] = ((double)random_below(999) - 499) / 7;
                singles[i * n + j] = singles[j * n + i] = (float)doubles[i * n + j];
            }
        }
        Operand whole = {(const char *)doubles, n, n, (int64_t)n, .precision = PRECISION_D};
        Operand half = {(const char *)singles, n, n, (int64_t)n, .precision = PRECISION_S};
        half.part = random_below(2) ? PART_UP_TO_DIAGONAL : PART_FROM_DIAGONAL;
        assert_int_equal(identity_digest(path, &whole), identity_digest(path, &half));
        /* Also by less than a float can hold, where that is all there is. */
        double *changed = &doubles[random_below(n * n)];
        *changed = *changed == 0 ? 1e-300 : -*changed;
        assert_int_not_equal(identity_digest(path, &whole), identity_digest(path, &half));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED_TEST(every_path_hashes_like_a_packed_copy),
        SEEDED_TEST(a_sample_is_that_of_a_packed_copy),
        SEEDED_TEST(line_digests_agree_between_paths_and_layouts),
        SEEDED_TEST(one_changed_bit_changes_its_row_and_column_alone),
        SEEDED_TEST(only_zero_lines_digest_to_zero),
        SEEDED_TEST(rows_of_plus_and_minus_one_do_not_collide),
        SEEDED_TEST(no_digest_collides_on_masked_words),
        SEEDED_TEST(swapping_two_elements_changes_their_row),
        SEEDED_TEST(a_probe_and_a_glance_read_only_what_is_stored),
        SEEDED_TEST(an_identity_is_the_same_on_every_path_and_for_the_transpose),
        SEEDED_TEST(an_identity_of_a_rounded_triangle_is_that_of_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
