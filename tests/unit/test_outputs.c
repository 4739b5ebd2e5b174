#include "miner/compare/outputs.h"
#include "tests/unit/seeded.h"

#include <math.h>
#include <stdio.h>

/* Three runs of two seconds, one after the other, at the start of 2027. */
static const Circumstances RUNS[] = {
    {1798761602, 2, 4000, 4009}, {1798761604, 2, 4010, 4019}, {1798761606, 2, 4020, 4029}};

static Agreement compare(Rules *rules, Span first, Span second, size_t run) {
    Agreement agreement = {0};
    compare_outputs(&(OutputPair){
        "output", {first, &RUNS[0]}, {second, &RUNS[run]}, run == 1, rules, &agreement});
    return agreement;
}

enum { UNSTEADY = MATCH_DIFFERENT + 1 };

static void expect(int expected, const char *plain, const char *again, const char *trial) {
    Rules rules = {.tolerance = 1e-6};
    bool is_steady = compare(&rules, span_of(plain), span_of(again), 1).match != MATCH_DIFFERENT;
    int found =
        is_steady ? (int)compare(&rules, span_of(plain), span_of(trial), 2).match : UNSTEADY;
    if (found != expected) {
        puts(plain);
    }
    assert_int_equal(found, expected);
    rules_free(&rules);
}

static void times_dates_and_process_ids_are_left_out(void **state) {
    (void)state;
    static const char *const CASES[][3] = {
        {"x 5\nelapsed 1.91\n", "x 5\nelapsed 1.87\n", "x 5\nelapsed 0.4\n"},
        {"done in 950 ms", "done in 1.2 s", "done in 310 ms"},
        {"real\t0m1.912s", "real\t0m1.877s", "real\t0m0.41s"},
        {" PWSCF :  1.52s CPU  1.61s WALL", " PWSCF :  1.50s CPU  1.70s WALL",
         " PWSCF : 10.1s CPU  0.71s WALL"},
        {"Thu Dec 31 23:59:58 UTC 2026", "Fri Jan  1 00:00:00 UTC 2027",
         "Fri Jan  1 00:00:02 UTC 2027"},
        {"2026-12-31 23:59:58,120 fit", "2027-01-01 00:00:00,007 fit",
         "2027-01-01 00:00:02,500 fit"},
        {"on 31Dec2026 at 21:26: 5", "on 31Dec2026 at 21:26:17", "on 31Dec2026 at 21:27: 0"},
        {"worker-4003 of 4000", "worker-4013 of 4010", "worker-4022 of 4020"},
        {"1798761601.25", "1798761603.5", "1798761605"},
        {"user system elapsed\n1.2 0.03 1.3\n", "user system elapsed\n1.1 0.04 1.2\n",
         "user system elapsed\n0.2 0.01 0.3\n"},
        {"n,time,error\n9,0.5,3\n", "n,time,error\n9,0.6,3\n", "n,time,error\n9,0.1,3\n"},
        {"61.2 GFLOP/s", "60.7 GFLOP/s", "102 GFLOP/s"},
        {"step 1: 0.1 s\nstep 2: 0.2 s\n", "step 1: 0.1 s\nstep 2: 0.3 s\n",
         "step 1: 0.0 s\nstep 2: 0.1 s\n"},
        {"Done in 0.2 seconds", "Done in 0.2 seconds", "Done in 0.0 seconds"},
        {"4903.0 samples/sec", "4817.5 samples/sec", "9100.1 samples/sec"},
        {"1.2 seconds (2.31 M allocations: 17.381 MiB, 97.09% compilation time)",
         "1.3 seconds (2.31 M allocations: 17.382 MiB, 95.55% compilation time)",
         "0.9 seconds (2.31 M allocations: 17.380 MiB, 99.10% compilation time)"},
        {"took 2 s", "took 2 s", "took 1 s"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        expect(MATCH_SAME, CASES[i][0], CASES[i][1], CASES[i][2]);
    }
}

static void a_result_is_never_taken_for_a_time(void **state) {
    (void)state;
    expect(UNSTEADY, "0.4832", "0.1177", "0.9");
    expect(UNSTEADY, "loss 0.48 elapsed 1.5", "loss 0.11 elapsed 1.6", "");
    expect(UNSTEADY, "mean waiting time 48.3 s", "mean waiting time 11.7 s", "");
    expect(UNSTEADY, "real part 0.48", "real part 0.11", "");
    expect(UNSTEADY, "seed 81234", "seed 4013", "");
    expect(UNSTEADY, "n,time,error\n9,0.5,0.3\n", "n,time,error\n9,0.5,0.4\n", "");
    expect(MATCH_DIFFERENT, "time = 0.25 s", "time = 0.25 s", "time = 0.26 s");
    expect(MATCH_DIFFERENT, "elapsed 400 s", "elapsed 400 s", "elapsed 401 s");
    expect(MATCH_DIFFERENT, "4000\n4003", "4010\n4003", "4020\n7");
    expect(MATCH_DIFFERENT, "loss 0.48 in 1.5 s", "loss 0.48 in 1.6 s", "loss 0.49 in 1.1 s");
}

static void what_is_steady_is_compared_beside_what_is_not(void **state) {
    (void)state;
    static const struct {
        Match expected;
        const char *runs[3];
    } CASES[] = {
        {MATCH_SAME, {"0.48\n3.25\n", "0.11\n3.25\n", "0.9\n3.25\n"}},
        {MATCH_DIFFERENT, {"0.48\n3.25\n", "0.11\n3.25\n", "0.9\n7.5\n"}},
        {MATCH_DIFFERENT, {"0.48 3.25", "0.11 3.25", "0.9 nan"}},
        {MATCH_DIFFERENT, {"0.48", "0.11", "nan"}},
        {MATCH_SAME, {"heads\n3\n", "tails\n3\n", "edge 1\n3\n"}},
        {MATCH_SAME, {"3\na\nb\nend\n", "3\nc\nend\n", "3\nd\ne\nf\nend\n"}},
        {MATCH_DIFFERENT, {"3\na\nb\nend\n", "3\nc\nend\n", "4\nc\nend\n"}},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        const char *const *runs = CASES[i].runs;
        Rules rules = {.tolerance = 1e-6};
        assert_int_equal(compare(&rules, span_of(runs[0]), span_of(runs[1]), 1).match,
                         MATCH_DIFFERENT);
        assert_int_equal(compare(&rules, span_of(runs[0]), span_of(runs[2]), 2).match,
                         CASES[i].expected);
        rules_free(&rules);
    }
}

static void numbers_are_compared_as_numbers(void **state) {
    (void)state;
    expect(MATCH_CLOSE, "e = 1.0000001D+03", "e = 1.0000001D+03", "e = 1000.0");
    expect(MATCH_CLOSE, "[ 0.  1.]", "[ 0.  1.]", "[-0.          0.99999999]");
    expect(MATCH_DIFFERENT, "1e-3", "1e-3", "1e3");
    expect(MATCH_DIFFERENT, "-1.5", "-1.5", "1.5");
    expect(MATCH_DIFFERENT, "1.5", "1.5", "nan");
    expect(MATCH_DIFFERENT, "1 2", "1 2", "12");
    expect(MATCH_DIFFERENT, "1\n2\n", "1\n2\n", "1\n");
    expect(MATCH_DIFFERENT, "converged", "converged", "diverged");
    Rules exact = {0};
    assert_int_equal(compare(&exact, span_of("0.0"), span_of("-0.0"), 2).match, MATCH_DIFFERENT);
}

static void the_largest_difference_is_found_in_any_table(void **state) {
    (void)state;
    for (int round = 0; round < 300; round++) {
        Text tables[2] = {{0}};
        double largest = 0;
        for (uint64_t i = 1 + random_below(40); i > 0; i--) {
            double value = (drand48() - 0.5) * pow(10, (double)random_below(40) - 20);
            double change = random_below(3) ? 0 : pow(10, -5.5 - 6 * drand48());
            const char *end = random_below(4) ? ", " : "\n";
            text_format(&tables[0], "%.17g%s", value, end);
            text_format(&tables[1], "%.17g%s", value * (1 - change), end);
            largest = fmax(largest, change);
        }
        Rules rules = {.tolerance = 1e-6};
        Agreement found = compare(&rules, text_span(&tables[0]), text_span(&tables[1]), 2);
        assert_int_equal(found.match, (largest > 0) + (largest > 1e-6));
        assert_true(largest > 1e-6 || fabs(found.largest - largest) <= 1e-3 * largest);
        text_free(&tables[0]);
        text_free(&tables[1]);
    }
}

static void one_changed_byte_of_anything_is_a_difference(void **state) {
    (void)state;
    static const char PIECES[] = "0123456789 \n.:-/,esmDecJan\x93NUMPY'()\1";
    for (int round = 0; round < 20000; round++) {
        char first[48] = "\x93NUMPY\1\0\x10\0";
        char second[sizeof first];
        for (size_t i = random_below(2) ? 10 : 0; i < sizeof first; i++) {
            first[i] = PIECES[random_below(sizeof PIECES - (round % 8 != 0))];
        }
        memcpy(second, first, sizeof first);
        second[random_below(sizeof second)] = 'x';
        Rules exact = {0};
        assert_int_equal(
            compare(&exact, (Span){first, sizeof first}, (Span){second, sizeof first}, 2).match,
            MATCH_DIFFERENT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_dates_and_process_ids_are_left_out),
        cmocka_unit_test(a_result_is_never_taken_for_a_time),
        cmocka_unit_test(what_is_steady_is_compared_beside_what_is_not),
        cmocka_unit_test(numbers_are_compared_as_numbers),
        SEEDED_TEST(the_largest_difference_is_found_in_any_table),
        SEEDED_TEST(one_changed_byte_of_anything_is_a_difference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
