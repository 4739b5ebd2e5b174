/* What the two kinds of sample have in common. */
#ifndef OPSCOPE_SHIM_SAMPLING_RATES_H
#define OPSCOPE_SHIM_SAMPLING_RATES_H

#include <stdint.h>

enum {
    /* Each takes one call in 16, before thinning. */
    USUAL_ODDS_BITS = 4,
    USUAL_ODDS = 1 << USUAL_ODDS_BITS,
};

static inline uint64_t clamp(uint64_t value, uint64_t least, uint64_t most) {
    if (value < least) {
        return least;
    }
    return value > most ? most : value;
}

#endif
