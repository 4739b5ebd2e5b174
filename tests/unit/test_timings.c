#include "miner/tune/timings.h"
#include "tests/unit/seeded.h"

#include <math.h>

enum { TRIES = 4000, EARLIER_RUNS = 2 };

/* Noise that only adds time, and now and then much. */
static double noisy(double seconds) {
    return seconds * (1 + 0.1 * drand48()) * (random_below(10) ? 1 : 1 + 0.4 * drand48());
}

static double share_confirmed(double speedup, size_t pairs) {
    int confirmed = 0;
    for (int try = 0; try < TRIES; try++) {
        Timings plain = {0};
        Timings tuned = {0};
        for (size_t i = 0; i < EARLIER_RUNS + pairs; i++) {
            timings_add(&plain, noisy(1));
            /* It was chosen for its luck. */
            timings_add(&tuned, i < EARLIER_RUNS ? 0.95 / speedup : noisy(1 / speedup));
        }
        confirmed += measure_gain(&plain, &tuned, pairs).low > 1;
    }
    return (double)confirmed / TRIES;
}

static void luck_is_seldom_confirmed_and_a_gain_mostly(void **state) {
    (void)state;
    for (size_t pairs = 2; pairs <= 6; pairs++) {
        assert_true(share_confirmed(1, pairs) < 0.03);
        assert_true(share_confirmed(1.7, pairs) > 0.95);
    }
}

/* The logarithms deviate by 0.1 each, so s^2 is 0.02; and t is 4.303 for two degrees of freedom. */
static void the_range_is_students(void **state) {
    (void)state;
    Timings plain = {{2 * exp(0.1), 2 * exp(-0.1)}, 2};
    Timings tuned = {{exp(0.1), exp(-0.1)}, 2};
    Gain gain = measure_gain(&plain, &tuned, 2);
    assert_float_equal(gain.speedup, 2, 1e-6);
    assert_float_equal(log(gain.high / gain.speedup), 4.303 * sqrt(0.02), 0.012);
}

int main(void) {
    const struct CMUnitTest tests[] = {SEEDED_TEST(luck_is_seldom_confirmed_and_a_gain_mostly),
                                       cmocka_unit_test(the_range_is_students)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
