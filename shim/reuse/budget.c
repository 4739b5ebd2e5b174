#include "shim/reuse/budget.h"

#include "core/base/mix.h"
#include "core/content/probe.h"
#include "shim/host/settings.h"

enum {
    /* A site's first calls are all fingerprinted: this many, and more while its thread has spent
     * less than an allowance and a share of its time in BLAS. Times are nominal. */
    FEWEST_FIRST_CALLS = 1000,
    MOST_FIRST_CALLS = 10000,
    ALLOWANCE_NS = 30000000,
    ROW_NS = 500,
    HASHED_BYTES_PER_NS = 16,
    FLOPS_PER_EARNED_NS = 2000, /* 2% at 40 GFLOP/s */
    /* Rows and slices are digested for this long without a find. */
    PATIENCE = 256,
    /* While there are finds it goes on, until the factors add up to a few milliseconds' worth. */
    EXAMINED_BYTES = 64 << 20,

    /* Hashing costs about 3% at this many FLOPs a byte, and the row is then noise. */
    CHEAP_FLOPS_PER_BYTE = 48,
    CHEAP_FLOPS = 4 << 20,

    WITNESSED_BYTES = 1 << 20,
    WITNESSED_RATIO = 4,

    /* A burst is at least two cycles long: one to warm up, and one to measure. */
    SHORTEST_CYCLE = 2,
    USUAL_CYCLE = 128,
    LONGEST_CYCLE = 2048,
    /* A long burst need not be examined to its end. */
    LEAST_WARM_UP = 16,
    /* Periods grow with age, so rows grow with the logarithm of calls. At 1/64 of the age, a
     * change of behaviour moves an estimate by less than a point. */
    PERIODS_PER_AGE = 64,
    EARLY_PERIODS_PER_AGE = 32,
    EARLY_RATIO = 4,
    SHORT_BURST_RATIO = 8,
    USUAL_RATIO = 16,

    /* Reading the clock twice costs as much as a product this small, so one in 32 is timed. */
    TINY_FLOPS = 32 << 10,
    TIMED_BITS = 5,
};

static uint64_t clamp(uint64_t value, uint64_t least, uint64_t most) {
    if (value < least) {
        return least;
    }
    return value > most ? most : value;
}

static void start_period(Schedule *schedule, bool after_gap) {
    uint64_t earlier_period = after_gap ? schedule->ratio * schedule->burst : 0;
    uint64_t usual_bursts = schedule->age / (2 * (uint64_t)USUAL_CYCLE);
    /* Where the cycle is known, short bursts follow a change more closely for less work. */
    bool may_be_short = !schedule->thins_repeats && schedule->cycle > 0;
    uint64_t least = clamp(usual_bursts / EARLY_PERIODS_PER_AGE,
                           may_be_short ? SHORT_BURST_RATIO : EARLY_RATIO, USUAL_RATIO);
    schedule->burst =
        2 * clamp(schedule->cycle, may_be_short ? SHORTEST_CYCLE : USUAL_CYCLE, LONGEST_CYCLE);
    schedule->warm_up =
        clamp(schedule->cycle, may_be_short ? SHORTEST_CYCLE : LEAST_WARM_UP, LONGEST_CYCLE);
    schedule->ratio = clamp(usual_bursts / PERIODS_PER_AGE, least, UINT32_MAX);
    /* A burst stands for half of the gap on either side. */
    schedule->weight = (earlier_period / schedule->burst + schedule->ratio) / 2;
    /* The few calls that are examined would count for too much if the site ended soon after it
     * came of age, so the next burst stands for the gap instead. */
    uint64_t stands_for = schedule->weight * schedule->burst + schedule->postponed;
    schedule->postponed = after_gap ? 0 : stands_for - schedule->burst / 2;
    schedule->delta_weight = (stands_for - schedule->postponed) / schedule->warm_up;
    /* An uneven period cannot fall into step with the program's own. */
    uint64_t jitter = scramble(schedule->age) % schedule->burst;
    schedule->period = schedule->ratio * schedule->burst - schedule->burst / 2 + jitter;
    schedule->position = 0;
}

static Role witnessed_factor(const Call *call, const uint64_t bytes[ROLE_COUNT]) {
    Role large = bytes[ROLE_RHS] > bytes[ROLE_LHS] ? ROLE_RHS : ROLE_LHS;
    bool qualifies =
        bytes[large] > WITNESSED_BYTES &&
        bytes[large] >= WITNESSED_RATIO * (bytes[other_factor(large)] + bytes[ROLE_OUT]) &&
        call->operands[ROLE_OUT].access == ACCESS_WRITTEN && is_general_product(call->routine);
    return qualifies ? large : ROLE_OUT;
}

/* Sets the witnessed factor, and tells whether a fingerprint costs little beside the product. */
static bool is_cheap(const Call *call, Plan *plan) {
    if (call->flops < TINY_FLOPS) {
        return false;
    }
    uint64_t bytes[ROLE_COUNT];
    for (Role role = 0; role < ROLE_COUNT; role++) {
        bytes[role] = operand_bytes(&call->operands[role]);
    }
    plan->witnessed = witnessed_factor(call, bytes);
    return plan->witnessed != ROLE_OUT ||
           (call->flops >= CHEAP_FLOPS &&
            call->flops >= CHEAP_FLOPS_PER_BYTE * (bytes[ROLE_LHS] + bytes[ROLE_RHS]));
}

static bool may_examine(SiteBudget *site, const Call *call, Role witnessed) {
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        site->examined_bytes += role == witnessed ? 0 : operand_bytes(&call->operands[role]);
    }
    return site->calls <= site->last_find + PATIENCE &&
           (site->calls <= PATIENCE || site->examined_bytes <= EXAMINED_BYTES);
}

/* Tells whether this call is the first past a site's first calls. */
static bool comes_of_age(Schedule *schedule, SiteBudget *site, const Call *call, bool cheap) {
    schedule->earned_ns += call->flops / FLOPS_PER_EARNED_NS;
    if (site->is_old) {
        return false;
    }
    bool affordable = cheap || schedule->spent_ns <= ALLOWANCE_NS + schedule->earned_ns;
    site->is_old = site->calls > (affordable ? MOST_FIRST_CALLS : FEWEST_FIRST_CALLS);
    if (!cheap) {
        uint64_t bytes =
            operand_bytes(&call->operands[ROLE_LHS]) + operand_bytes(&call->operands[ROLE_RHS]);
        schedule->spent_ns += ROW_NS + bytes / HASHED_BYTES_PER_NS;
    }
    return site->is_old;
}

static void plan_within_budget(Schedule *schedule, SiteBudget *site, const Call *call, Plan *plan) {
    bool cheap = is_cheap(call, plan);
    bool just_aged = comes_of_age(schedule, site, call, cheap);
    bool young = !site->is_old;
    bool has_parts = is_general_product(call->routine);
    plan->fingerprint = cheap || young;
    plan->examine = has_parts && young && may_examine(site, call, plan->witnessed);
    if (plan->fingerprint && plan->examine == has_parts) {
        return;
    }
    schedule->thins_repeats |= !plan->fingerprint;
    /* A site that has just gone over budget must not end without a sample. */
    if (schedule->position == schedule->period || just_aged) {
        start_period(schedule, !just_aged);
    }
    schedule->age++;
    if (schedule->position++ < schedule->burst) {
        plan->weight = plan->fingerprint ? 0 : schedule->weight;
        plan->fingerprint = true;
        plan->examine = has_parts && schedule->position <= 2 * schedule->warm_up;
        plan->warming_up = schedule->position <= schedule->warm_up;
        plan->delta_weight = schedule->delta_weight;
    }
}

static void draw_by_content(Schedule *schedule, const Call *call, Plan *plan) {
    plan->drawn = draw_call(&schedule->draws, probe_call(call));
    if (plan->drawn > 0 && !plan->fingerprint) {
        plan->fingerprint = true;
        plan->weight = 1;
    }
}

void budget_plan(Schedule *schedule, SiteBudget *site, const Call *call, Plan *plan) {
    *plan = (Plan){.witnessed = ROLE_OUT};
    site->calls++;
    if (settings.detail == DETAIL_AUTO) {
        plan_within_budget(schedule, site, call, plan);
        if (!plan->fingerprint || plan->weight > 0) {
            draw_by_content(schedule, call, plan);
        }
    } else if (settings.detail == DETAIL_FULL) {
        plan->fingerprint = true;
        plan->examine = is_general_product(call->routine);
    }
    plan->timed = plan->fingerprint || call->flops >= TINY_FLOPS || site->calls <= PATIENCE ||
                  (site->calls * 0x9e3779b97f4a7c15U) >> (64 - TIMED_BITS) == 0;
}

void budget_note_find(Schedule *schedule, SiteBudget *site, uint64_t distance) {
    site->last_find = site->calls;
    schedule->cycle = distance > schedule->cycle ? distance : schedule->cycle;
}
