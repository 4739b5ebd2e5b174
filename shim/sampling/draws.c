#include "shim/sampling/draws.h"

#include "core/content/glance.h"
#include "core/content/probe.h"
#include "shim/sampling/rates.h"

#include <string.h>

enum {
    /* The chance halves as the calls double, so each doubling draws one sample's worth. Later it
     * halves sooner, which puts a limit on the rows. */
    SAMPLE_SIZE = 1536, /* puts two standard errors under three points */
    FIRST_HALVING_AT = 2 * SAMPLE_SIZE * USUAL_ODDS,
    FULL_SAMPLES = 4,
    MOST_HALVINGS = 48,
    /* One probe or glance may stand for all calls, so it gets only a part of that. */
    MOST_DRAWN_ALIKE = SAMPLE_SIZE / 8,
};

static void halve(Draws *draws) {
    uint64_t at = draws->halving_at;
    draws->halvings += at > 0 && draws->halvings < MOST_HALVINGS;
    draws->halving_at = at == 0 ? FIRST_HALVING_AT : at + (at >> (draws->halvings > FULL_SAMPLES));
    memset(draws->drawn, 0, sizeof draws->drawn);
}

uint64_t draw_call(Draws *draws, const Call *call, unsigned thinning) {
    if (draws->calls++ == draws->halving_at) {
        halve(draws);
    }
    bool by_glance = draws_go_by_glance(draws, thinning);
    uint64_t glance = by_glance ? glance_at_factors(call->operands) : 0;
    if (by_glance && glance_loses(draws, glance, thinning)) {
        return 0;
    }
    uint64_t probe = probe_call(call);
    uint16_t *drawn = &draws->drawn[(by_glance ? glance >> 20 : probe) % DRAW_BUCKETS];
    if (probe >> (64 - USUAL_ODDS_BITS - thinning) != 0 || *drawn == MOST_DRAWN_ALIKE) {
        return 0;
    }
    ++*drawn;
    return (uint64_t)USUAL_ODDS << (by_glance ? draws->halvings : thinning);
}
