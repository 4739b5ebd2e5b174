/* The shim's array of fixed factors, against a plain table of what it should hold. */
#include "core/base/mix.h"
#include "shim/detect/fixed_factors.h"

#include "seeded.h"

enum { KEYS = 300, STEPS = 30000, MOST_SLICES = 4000 };

typedef struct {
    uint64_t step; /* of its latest use; 0 if it is absent */
    uint64_t slice_count;
    bool came_again;
} Expected;

static void use(FixedFactors *factors, uint64_t key, uint64_t step, Expected *expected) {
    uint64_t slice_count = 1 + scramble(key) % MOST_SLICES;
    assert_true(fixed_factors_make_room(factors, 1, slice_count));
    FixedFactor *fixed = fixed_factors_find(factors, key);
    assert_int_equal(fixed != NULL, expected->step > 0);
    fixed = fixed ? fixed : fixed_factors_add(factors, key);
    assert_int_equal(fixed->call, expected->step);
    assert_int_equal(fixed->slice_count, expected->slice_count);
    assert_int_equal(fixed->came_again, expected->came_again);
    for (uint64_t i = 0; i < fixed->slice_count; i++) {
        assert_int_equal(fixed->slices[i], expected->step + i);
    }
    fixed->came_again = expected->came_again = expected->step > 0;
    fixed->call = expected->step = step;
    if (fixed->slice_count == 0 && random_below(2)) {
        fixed = fixed_factors_give_slices(factors, fixed, slice_count);
        expected->slice_count = slice_count;
    }
    for (uint64_t i = 0; i < fixed->slice_count; i++) {
        fixed->slices[i] = step + i;
    }
}

static void forget(FixedFactors *factors, bool sparing, Expected expected[KEYS]) {
    uint64_t slices = 0;
    uint64_t count = 0;
    for (Expected *one = expected; one < expected + KEYS; one++) {
        *one = sparing && one->came_again ? (Expected){one->step, one->slice_count, false}
                                          : (Expected){0};
        slices += one->slice_count;
        count += one->step > 0;
    }
    assert_int_equal(fixed_factors_forget(factors, sparing), slices);
    assert_int_equal(factors->length, count * sizeof(FixedFactor) + slices * sizeof(uint64_t));
}

static void factors_keep_their_contents_as_they_move(void **state) {
    (void)state;
    FixedFactors factors = {0};
    Expected expected[KEYS] = {0};
    for (uint64_t step = 1; step <= STEPS; step++) {
        uint64_t index = random_below(KEYS);
        use(&factors, index + 1, step, &expected[index]);
        if (random_below(KEYS) == 0) {
            forget(&factors, random_below(4) > 0, expected);
        }
    }
    fixed_factors_free(&factors);
}

int main(void) {
    const struct CMUnitTest tests[] = {SEEDED_TEST(factors_keep_their_contents_as_they_move)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
