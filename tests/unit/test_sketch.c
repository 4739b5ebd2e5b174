/* Sketches of operands whose statistics are known by construction. */
#include "core/base/mix.h"
#include "core/content/sketch.h"
#include "core/trace/sketch_detail.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static Operand doubles_by_rows(const double *values, uint64_t rows, uint64_t columns) {
    return (Operand){.data = (const char *)values,
                     .lines = rows,
                     .length = columns,
                     .stride = (int64_t)columns,
                     .by_rows = true,
                     .precision = PRECISION_D};
}

static Sketch sketch_of(Operand operand, bool whole) {
    Sketch sketch = sketch_empty();
    assert_true(sketch_take(&operand, whole, &sketch));
    return sketch;
}

static void assert_stat(const Sketch *sketch, Stat stat, double expected) {
    if (!(fabs(sketch->stats[stat] - expected) <= 1e-8 * fabs(expected))) {
        fail_msg("%s is %g, not %g", stat_names[stat], sketch->stats[stat], expected);
    }
}

static void a_small_matrix_at_any_magnitude(void **state) {
    (void)state;
    const double scales[] = {1, 1e150, 1e300, 1e-300, 0x1p-1060};
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
        double unit = scales[i];
        const double values[] = {unit, -3 * unit, 0, 2 * unit};
        Sketch sketch = sketch_of(doubles_by_rows(values, 2, 2), true);
        assert_stat(&sketch, STAT_MIN, -3 * unit);
        assert_stat(&sketch, STAT_L1, 6 * unit);
        assert_stat(&sketch, STAT_NNZ, 3);
        assert_stat(&sketch, STAT_KURTOSIS, 4.0 * (1 + 81 + 16) / (14 * 14));
        assert_stat(&sketch, STAT_OUTLIER, 3.0 / 2);
        assert_stat(&sketch, STAT_POS_CV, 3.0 / 7);
        assert_stat(&sketch, STAT_ADJ_RATIO, 26.0 / 7);
        sketch_free(&sketch);
    }
}

static void an_operand_without_finite_values_has_only_counts(void **state) {
    (void)state;
    double values[16 * 16];
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        values[i] = i % 4 ? NAN : -INFINITY;
    }
    Sketch sketch = sketch_of(doubles_by_rows(values, 16, 16), true);
    assert_stat(&sketch, STAT_NAN, 192);
    assert_stat(&sketch, STAT_INF, 64);
    assert_true(isnan(sketch.stats[STAT_MAX]) && isnan(sketch.stats[STAT_RANK]));
    assert_int_equal(sketch.series[SERIES_HIST].count, 0);
    sketch_free(&sketch);
}

/* The array is exactly as large as the operand, so the sanitizers see any read beyond it. */
static void sampling_stays_inside_operands_of_any_shape(void **state) {
    (void)state;
    const uint64_t sides[] = {1, 2, 3, 15, 63, 65, 129, 1031, 8193, 20011};
    for (size_t i = 0; i < 100; i++) {
        uint64_t lines = sides[i / 10];
        uint64_t length = sides[i % 10];
        double *values = lines * length < 3000000 ? malloc(lines * length * sizeof *values) : NULL;
        for (uint64_t j = 0; values && j < lines * length; j++) {
            values[j] = (double)(1 + mix(i, j) % 4);
        }
        for (int by_rows = 0; values && by_rows < 2; by_rows++) {
            Operand operand = doubles_by_rows(values, lines, length);
            operand.by_rows = by_rows;
            Sketch sketch = sketch_of(operand, false);
            assert_in_range(sketch.stats[STAT_SEEN], lines * length > 16384 ? 7000 : lines * length,
                            16384);
            assert_stat(&sketch, STAT_NNZ, sketch.stats[STAT_SEEN]);
            assert_true(sketch.stats[STAT_MIN] >= 1 && sketch.stats[STAT_MAX] <= 4);
            sketch_free(&sketch);
        }
        free(values);
    }
}

static void encoding_keeps_role_stats_and_series(void **state) {
    (void)state;
    Sketch taken = sketch_of(doubles_by_rows((double[]){0.1, -2, 3, 4e-9, 5, 6}, 2, 3), true);
    Text detail = {0};
    assert_false(sketch_encode(&taken, ROLE_RHS, 0, &detail));
    Sketch read = sketch_empty();
    Role role;
    Error error;
    assert_true(sketch_decode(text_span(&detail), &role, &read, &error));
    assert_int_equal(role, ROLE_RHS);
    assert_stat(&read, STAT_MEAN, (12.1 + 4e-9) / 6);
    assert_true(isnan(read.stats[STAT_RANK]));
    assert_int_equal(read.series[SERIES_CHAN_MAXABS].count, 3);
    assert_memory_equal(read.series[SERIES_CHAN_MAXABS].values, ((double[]){0.1, 5, 6}),
                        3 * sizeof(double));
    text_free(&detail);
    sketch_free(&taken);
    sketch_free(&read);
}

static void decoding_names_what_is_wrong(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"min=1", "role"},           {"role=mid", "role"},
        {"role=lhs l1=", "l1"},      {"role=lhs mean=1x", "mean"},
        {"role=lhs hist=1|2", "32"}, {"role=out elemsig=1||2", "elemsig"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Sketch sketch = sketch_empty();
        Role role;
        Error error;
        assert_false(sketch_decode(span_of(cases[i][0]), &role, &sketch, &error));
        assert_non_null(strstr(error.message, cases[i][1]));
        sketch_free(&sketch);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_matrix_at_any_magnitude),
        cmocka_unit_test(an_operand_without_finite_values_has_only_counts),
        cmocka_unit_test(sampling_stays_inside_operands_of_any_shape),
        cmocka_unit_test(encoding_keeps_role_stats_and_series),
        cmocka_unit_test(decoding_names_what_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
