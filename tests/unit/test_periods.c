/* The search for repetitions, against one that tries every start and period. */
#include "core/base/mix.h"
#include "miner/analysis/structure/periods.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { MOST_TOKENS = 200, TRIALS = 3000 };

static bool has_period(const uint64_t *tokens, size_t start, size_t end, size_t period) {
    for (size_t i = start; i + period < end; i++) {
        if (tokens[i] != tokens[i + period]) {
            return false;
        }
    }
    return true;
}

/* The end of the stretch with this start and this shortest period, or 0 if there is none. */
static size_t stretch_end(const uint64_t *tokens, size_t count, size_t start, size_t period) {
    if (start > 0 && tokens[start - 1] == tokens[start - 1 + period]) {
        return 0;
    }
    size_t end = start + period;
    while (end < count && tokens[end] == tokens[end - period]) {
        end++;
    }
    for (size_t shorter = 1; shorter < period && end >= start + 2 * period; shorter++) {
        end = has_period(tokens, start, end, shorter) ? 0 : end;
    }
    return end >= start + 2 * period ? end : 0;
}

/* Fresh tokens and repeats of the latest few, as nested loops make them. */
static size_t make_tokens(uint64_t seed, uint64_t *tokens) {
    size_t count = 0;
    size_t wanted = 1 + scramble(seed) % MOST_TOKENS;
    for (uint64_t draw = mix(seed, 0); count < wanted; draw = mix(draw, 0)) {
        size_t period = 1 + (draw >> 8) % (draw & 16 ? 3 : 40);
        if (draw % 3 > 0 || period > count) {
            tokens[count++] = (draw >> 32) % (2 + seed % 3);
            continue;
        }
        for (size_t rest = (draw >> 40) % (6 * period); rest > 0 && count < wanted; rest--) {
            tokens[count] = tokens[count - period];
            count++;
        }
    }
    return count;
}

static void finds_every_stretch_once(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        uint64_t tokens[MOST_TOKENS];
        size_t count = make_tokens(seed, tokens);
        Stretches found = find_stretches(tokens, count);
        size_t next = 0;
        for (size_t period = 1; 2 * period <= count; period++) {
            for (size_t start = 0; start + 2 * period <= count; start++) {
                size_t end = stretch_end(tokens, count, start, period);
                if (end > 0) {
                    assert_true(next < found.count);
                    assert_int_equal(found.items[next].period, period);
                    assert_int_equal(found.items[next].start, start);
                    assert_int_equal(found.items[next++].end, end);
                }
            }
        }
        assert_int_equal(found.count, next);
        free(found.items);
    }
}

static void a_cycle_has_one_key_wherever_it_starts(void **state) {
    (void)state;
    const uint64_t twice[] = {1, 1, 2, 1, 1, 1, 2, 3, 1, 1, 2, 1, 1, 1, 2, 3};
    const uint64_t reordered[] = {1, 1, 1, 2, 1, 1, 2, 3};
    for (size_t start = 1; start < 8; start++) {
        assert_int_equal(cycle_key(twice + start, 8), cycle_key(twice, 8));
    }
    assert_int_not_equal(cycle_key(reordered, 8), cycle_key(twice, 8));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_every_stretch_once),
        cmocka_unit_test(a_cycle_has_one_key_wherever_it_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
