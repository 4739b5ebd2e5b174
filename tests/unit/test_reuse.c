/* The miner's indexes against the plain methods that they replace. */
#include "tests/unit/seeded.h"

#include "core/base/mix.h"
#include "miner/analysis/pass/mining.h"

#include <math.h>

enum { CALLS = 6000, MOST_PRODUCTS = 900 };

typedef struct {
    uint64_t product, bytes;
} Use;

static uint64_t simulate_lru(const Use *uses, uint64_t capacity) {
    static Use cache[CALLS]; /* the most recent first */
    size_t count = 0;
    uint64_t hits = 0;
    for (const Use *use = uses; use < uses + CALLS; use++) {
        size_t place = 0;
        while (place < count && cache[place].product != use->product) {
            place++;
        }
        hits += place < count;
        count += place == count;
        memmove(cache + 1, cache, place * sizeof *cache);
        cache[0] = *use;
        size_t kept = 0;
        for (uint64_t held = 0; kept < count && (held += cache[kept].bytes) <= capacity;) {
            kept++;
        }
        count = kept;
    }
    return hits;
}

static void add_use(Mining *mining, Stream *stream, uint64_t product, Shape shape) {
    Factors factors = {.form = shape.m, .digests = {product, 1}};
    mining_add_call(
        mining, stream,
        &(CallRecord){.shape = shape, .flops = 1, .factors = &factors, .product = product});
}

static void check_curve(uint64_t products, uint64_t sizes) {
    static Use uses[CALLS];
    Mining mining = {.options = DEFAULT_MINING_OPTIONS};
    ProcessHistory *process = process_new();
    Site *site = mining_site(&mining, &(Stack){0}, (Routine){FAMILY_GEMM, PRECISION_D}, "");
    for (size_t i = 0; i < CALLS; i++) {
        /* Skewed, so that distances spread. */
        uint64_t product = scramble(1 + random_below(1 + random_below(products)));
        Shape shape = {1 + product % sizes, 3, 5};
        uses[i] = (Use){product, shape.m * shape.n * sizeof(double)};
        add_use(&mining, process_stream(process, site), product, shape);
    }
    process_free(process);
    mining_finish(&mining);

    uint64_t repeats = simulate_lru(uses, UINT64_MAX);
    assert_int_equal((uint64_t)site->tally.repeats, repeats);
    assert_int_equal(site->cache.points[site->cache.count - 1].hits, repeats);
    for (size_t i = 0; i < site->cache.count; i += 1 + site->cache.count / 12) {
        const CachePoint *point = &site->cache.points[i];
        assert_int_equal(point->hits, simulate_lru(uses, point->size.bytes));
    }
    uint64_t enough = site->tally.cache_bytes;
    assert_true(simulate_lru(uses, enough) * 100 >= repeats * 95);
    assert_true(simulate_lru(uses, enough * 31 / 32 - 1) * 100 < repeats * 95);
    mining_free(&mining);
}

static void the_cache_curve_is_that_of_a_plain_lru_simulation(void **state) {
    (void)state;
    check_curve(1, 1);
    check_curve(20, 1);
    check_curve(MOST_PRODUCTS, 1);
    check_curve(MOST_PRODUCTS, 50);
}

static void sites_that_share_a_pool_each_need_all_of_it(void **state) {
    (void)state;
    enum { POOL = 15 };
    Mining mining = {.options = DEFAULT_MINING_OPTIONS};
    ProcessHistory *process = process_new();
    Routine routine = {FAMILY_GEMM, PRECISION_S};
    Site *sites[] = {mining_site(&mining, &(Stack){0}, routine, "first"),
                     mining_site(&mining, &(Stack){0}, routine, "second")};
    /* They go round it half a turn apart. */
    for (uint64_t i = 0; i < CALLS; i++) {
        add_use(&mining, process_stream(process, sites[i % 2]),
                scramble(1 + (i / 2 + i % 2 * (POOL / 2)) % POOL), (Shape){1, 1, 1});
    }
    process_free(process);
    mining_finish(&mining);
    assert_int_equal(sites[0]->tally.cache_bytes, POOL * sizeof(float));
    assert_int_equal(sites[1]->tally.cache_bytes, POOL * sizeof(float));
    mining_free(&mining);
}

/* As two threads of one parallel loop do: the advice must be to hoist it, not to ask the other. */
static void sites_that_take_turns_at_one_product_each_repeat_themselves(void **state) {
    (void)state;
    Mining mining = {.options = DEFAULT_MINING_OPTIONS};
    ProcessHistory *process = process_new();
    Routine routine = {FAMILY_GEMM, PRECISION_S};
    Site *sites[] = {mining_site(&mining, &(Stack){0}, routine, "first"),
                     mining_site(&mining, &(Stack){0}, routine, "second")};
    for (size_t i = 0; i < 40; i++) {
        add_use(&mining, process_stream(process, sites[i % 2]), scramble(1), (Shape){1, 1, 1});
    }
    process_free(process);
    assert_int_equal(sites[0]->tally.adjacent_repeats, 19);
    assert_int_equal(sites[1]->tally.seen_repeats, 20);
    assert_in_range(sites[1]->tally.adjacent_repeats, 18, 19);
    mining_free(&mining);
}

static Sample moved(const Sample *from, double distance) {
    Sample sample = *from;
    double squares = 0;
    for (size_t i = 0; i < SAMPLE_VALUES; i++) {
        sample.values[i] += distance * (2 * drand48() - 1);
        squares += sample.values[i] * sample.values[i];
    }
    sample.norm = sqrt(squares);
    return sample;
}

static bool within(const Sample *now, const Sample *before, double tolerance) {
    double squares = 0;
    for (size_t i = 0; i < SAMPLE_VALUES; i++) {
        squares += pow(now->values[i] - before->values[i], 2);
    }
    return sqrt(squares) <= tolerance * now->norm;
}

static void check_near(double tolerance) {
    enum { CENTRES = 400 };
    static Sample centres[CENTRES];
    static Factors anchors[CALLS];
    for (size_t i = 0; i < CENTRES; i++) {
        centres[i] = moved(&(Sample){{0}, 0}, 1);
    }
    NearIndex index = {0};
    size_t anchor_count = 0;
    for (uint64_t i = 1; i <= CALLS; i++) {
        const Sample *centre = &centres[random_below(CENTRES - 1)];
        Factors call = {.digests = {i, i},
                        .samples = {moved(centre, tolerance * drand48()),
                                    moved(centre + 1, tolerance * drand48())}};
        bool expected = false;
        for (size_t a = anchor_count > NEAR_WINDOW ? anchor_count - NEAR_WINDOW : 0;
             a < anchor_count; a++) {
            expected |= within(&call.samples[0], &anchors[a].samples[0], tolerance) &&
                        within(&call.samples[1], &anchors[a].samples[1], tolerance);
        }
        assert_int_equal(near_match_or_add(&index, &call, tolerance), expected);
        if (!expected) {
            anchors[anchor_count++] = call;
        }
    }
    assert_in_range(anchor_count, CALLS / 10, CALLS * 9 / 10);
    near_free(&index);
}

static void near_repeats_are_those_that_all_pairs_would_give(void **state) {
    (void)state;
    check_near(1e-9);
    check_near(1e-3);
    check_near(0.3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED_TEST(the_cache_curve_is_that_of_a_plain_lru_simulation),
        SEEDED_TEST(sites_that_share_a_pool_each_need_all_of_it),
        SEEDED_TEST(sites_that_take_turns_at_one_product_each_repeat_themselves),
        SEEDED_TEST(near_repeats_are_those_that_all_pairs_would_give),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
