#include "shim/cache/small_calls.h"

#include "core/cache/payoff.h"
#include "shim/host/settings.h"

/* Each takes about as long as a small product, a few microseconds. */
enum { SMALL_SPECTRUM = 6 * 6 * 6, SMALL_FACTORING = 24 * 24 * 24 };

SmallCalls small_calls_of(Spelling spelling, WordCount words) {
    if (settings.cache.serves_all || words.size_count == 0) {
        return (SmallCalls){0};
    }
    Routine routine = spelling_routine(spelling);
    const RoutineTraits *traits = traits_of(routine);
    uint8_t first = words.sizes[0];
    uint8_t second = words.sizes[words.size_count > 1];
    SmallCalls small = {
        SMALL_PRODUCT + 1, {first, second, first}, spelling.convention == CONVENTION_FORTRAN, 0};
    if (is_matrix_by_matrix(routine)) {
        small.words[2] = words.sizes[2];
    } else if (traits->level == 2) {
        small.words[2] = NO_WORD;
    } else if (traits->iterates) {
        small.limit = SMALL_SPECTRUM + 1;
    } else if (!is_product(routine)) {
        small.limit = SMALL_FACTORING + 1;
        small.words[1] = traits->factors && solves_square_system(routine) ? first : second;
    }
    return small;
}
