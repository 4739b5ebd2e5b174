#include "shim/reuse/draw.h"

#include <string.h>

enum {
    FIRST_ODDS_BITS = 4,
    /* The chance halves as the calls double, so each doubling draws about this many. That puts two
     * standard errors near one point. */
    DRAWS_PER_HALVING = 8192,
    /* One probe may stand for all of a program's calls. */
    MOST_OF_ONE_PROBE = 1024,
};

uint64_t draw_call(Draws *draws, uint64_t probe, unsigned thinning) {
    unsigned bits = FIRST_ODDS_BITS + draws->halvings;
    if (++draws->calls >> bits >= (uint64_t)2 * DRAWS_PER_HALVING) {
        draws->halvings++;
        memset(draws->drawn, 0, sizeof draws->drawn);
    }
    bits += thinning;
    uint16_t *drawn = &draws->drawn[probe % DRAW_BUCKETS];
    if (probe >> (64 - bits) != 0 || *drawn == MOST_OF_ONE_PROBE) {
        return 0;
    }
    ++*drawn;
    return (uint64_t)1 << bits;
}
