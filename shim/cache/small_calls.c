#include "shim/cache/small_calls.h"

#include "core/cache/payoff.h"
#include "shim/host/settings.h"

/* Each takes about as long as a small product, a few microseconds. */
enum { SMALL_SPECTRUM = 6 * 6 * 6, SMALL_FACTORING = 24 * 24 * 24 };

static bool is_level_2(Family family) {
    return family == FAMILY_GEMV || (family >= FAMILY_SYMV && family <= FAMILY_GERC);
}

SmallCalls small_calls_of(Spelling spelling, WordCount words) {
    if (settings.records || settings.cache.serves_all || words.size_count == 0) {
        return (SmallCalls){0};
    }
    Family family = spelling.family;
    uint8_t first = words.sizes[0];
    uint8_t second = words.sizes[words.size_count > 1];
    SmallCalls small = {
        SMALL_PRODUCT + 1, {first, second, first}, spelling.convention == CONVENTION_FORTRAN};
    bool factors_and_solves = family == FAMILY_GESV || family == FAMILY_POSV ||
                              family == FAMILY_SYSV || family == FAMILY_HESV;
    if (family == FAMILY_GEMM) {
        small.words[2] = words.sizes[2];
    } else if (is_level_2(family)) {
        small.words[2] = NO_WORD;
    } else if (family >= FAMILY_SYEV || family == FAMILY_GELSD) {
        small.limit = SMALL_SPECTRUM + 1;
    } else if (family_origin(family) != ORIGIN_BLAS) {
        small.limit = SMALL_FACTORING + 1;
        small.words[1] = factors_and_solves ? first : second;
    }
    return small;
}
