#include "shim/sampling/draws.h"

#include "shim/sampling/rates.h"

#include <string.h>

uint64_t draw_call(Draws *draws, uint64_t probe, unsigned thinning) {
    unsigned bits = USUAL_ODDS_BITS + draws->halvings;
    /* The chance halves as the calls double, so each doubling draws one sample's worth. */
    if (++draws->calls >> bits >= (uint64_t)2 * SAMPLE_SIZE) {
        draws->halvings++;
        memset(draws->drawn, 0, sizeof draws->drawn);
    }
    bits += thinning;
    uint16_t *drawn = &draws->drawn[probe % DRAW_BUCKETS];
    /* One probe may stand for all of a program's calls, so it gets only a part of the sample. */
    if (probe >> (64 - bits) != 0 || *drawn == SAMPLE_SIZE / 8) {
        return 0;
    }
    ++*drawn;
    return (uint64_t)1 << bits;
}
