#include "shim/sampling/bursts.h"

#include "core/base/mix.h"
#include "shim/sampling/rates.h"

enum {
    LONGEST_CYCLE = 2048,
    /* Periods grow with age, so rows grow with the logarithm of calls. At 1/64 of the age, a
     * change of behaviour moves an estimate by less than a point. */
    PERIODS_PER_AGE = 64,
    /* A site skips bursts only once it has joined many, or each would count for too much. */
    BURSTS_PER_SKIP = 12,
};

static void choose_lengths(Bursts *bursts) {
    /* Where the cycle is known, short bursts follow a change more closely for less work. */
    bool may_be_short = !bursts->thins_repeats && bursts->cycle > 0;
    bursts->length = 2 * clamp(bursts->cycle, may_be_short ? 2 : USUAL_CYCLE, LONGEST_CYCLE);
    /* A long burst need not be examined to its end. */
    bursts->warm_up =
        clamp(bursts->cycle, may_be_short ? 2 : USUAL_CYCLE >> SHORTENING_BITS, LONGEST_CYCLE);
    /* A young thread's bursts come more often, and reach the usual odds at twice the pace. */
    uint64_t age = bursts->age / USUAL_BURST;
    uint64_t early =
        clamp(2 * age / PERIODS_PER_AGE, USUAL_ODDS / (may_be_short ? 2 : 4), USUAL_ODDS);
    bursts->ratio = clamp(age / PERIODS_PER_AGE, early, UINT32_MAX);
}

static void start_period(Bursts *bursts, bool after_gap) {
    uint64_t earlier_period = after_gap ? bursts->ratio * bursts->length : 0;
    choose_lengths(bursts);
    /* A burst stands for half of the gap on either side. */
    bursts->weight = (earlier_period / bursts->length + bursts->ratio) / 2;
    /* The few calls that are examined would count for too much if the site ended soon after its
     * first calls, so the next burst stands for the gap instead. */
    uint64_t stands_for = bursts->weight * bursts->length + bursts->postponed;
    bursts->postponed = after_gap ? 0 : stands_for - bursts->length / 2;
    bursts->delta_weight = (stands_for - bursts->postponed) / bursts->warm_up;
    /* An uneven period cannot fall into step with the program's own. */
    uint64_t jitter = scramble(bursts->age) % bursts->length;
    bursts->period = bursts->ratio * bursts->length - bursts->length / 2 + jitter;
    bursts->position = 0;
    bursts->count++;
}

/* Settles whether the site joins this burst, of which it would take so many calls. */
static void meet_burst(const Bursts *bursts, SiteBursts *site, uint64_t length, unsigned thinning) {
    uint64_t most = 1 + site->joined / BURSTS_PER_SKIP;
    uint64_t wanted = clamp((length << thinning) / bursts->length, 1, most);
    /* A power of two, so that sites which skip alike still meet. */
    site->skipping = (uint8_t)(1U << (63 - __builtin_clzll(wanted)));
    site->latest = bursts->count;
    if (bursts->count % site->skipping == 0) {
        uint64_t parts = clamp(length / (USUAL_BURST >> SHORTENING_BITS), 1, length);
        site->joined += (uint32_t)(parts * parts);
    }
}

/* A thinned site takes only the start of a burst, and in time only of some. */
static BurstPlace place_in_burst(const Bursts *bursts, SiteBursts *site, unsigned thinning) {
    uint64_t length = clamp(bursts->length >> thinning, 2 * bursts->warm_up, bursts->length);
    if (bursts->position > length) {
        return (BurstPlace){0};
    }
    if (site->latest != bursts->count) {
        meet_burst(bursts, site, length, thinning);
    }
    uint64_t skipping = site->skipping;
    if (bursts->count % skipping != 0) {
        return (BurstPlace){0};
    }
    return (BurstPlace){.weight = bursts->weight * skipping * bursts->length / length,
                        .delta_weight = bursts->delta_weight * skipping,
                        .examines = bursts->position <= 2 * bursts->warm_up,
                        .warms_up = bursts->position <= bursts->warm_up};
}

BurstPlace bursts_next(Bursts *bursts, SiteBursts *site, bool starts_now, unsigned thinning) {
    /* Not while one is under way, or a program with many sites would have no gaps. */
    starts_now &= bursts->position >= bursts->length;
    if (bursts->position == bursts->period || starts_now) {
        start_period(bursts, !starts_now);
    }
    bursts_advance(bursts);
    return place_in_burst(bursts, site, thinning);
}
