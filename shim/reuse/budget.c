#include "shim/reuse/budget.h"

#include "core/base/mix.h"
#include "core/content/probe.h"
#include "shim/host/settings.h"

enum {
    /* Times are nominal, at these rates for one core. */
    SINGLE_FLOPS_PER_NS = 64,
    DOUBLE_FLOPS_PER_NS = 32,
    LAPACK_SLOWDOWN = 2,
    READ_BYTES_PER_NS = 16,
    DIGESTED_BYTES_PER_NS = 6,
    REMEMBERED_LINE_NS = 16,
    FOLLOWED_ELEMENT_NS = 1,
    ROW_NS = 500,
    FLOPS_PER_THREAD = 1 << 20, /* with fewer, a library leaves threads idle */

    /* A site's first calls are all fingerprinted: while they are few or have cost little, and then
     * while its thread has spent less than an allowance and a share of its time in BLAS. */
    FEWEST_FIRST_CALLS = 16,
    MOST_FIRST_CALLS = 10000,
    SITE_ALLOWANCE_NS = 500000,
    ALLOWANCE_NS = 12000000,
    HASHING_ONE_IN = 100,
    /* Likewise for rows and slices, which go on for this long without a find. */
    FEWEST_EXAMINED_CALLS = 4,
    DIGEST_ALLOWANCE_NS = 8000000,
    DIGESTING_ONE_IN = 500,
    PATIENCE = 256,
    /* A site that shows waste gets more of either, so that a short run's findings are exact. */
    WASTEFUL_FIRST_CALLS = 1000,
    WASTEFUL_ALLOWANCE_NS = 64000000,

    /* A call whose hashes take longer than this is sampled the less, the more they add to it. So is
     * a cheaper one by degrees, as its site's calls double from this many. */
    DEAR_NS = 4000,
    MANY_CALLS = 8192,
    CHEAP_NS = 600,
    DEAR_ONE_IN = 16,
    MOST_THINNING_BITS = 5,
    BURSTS_PER_SKIP = 12, /* of fewer, each would count for too much */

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
    TINY_ELEMENTS = 2048,
    TIMED_BITS = 5,
    /* It still adds half a percent to one of this size, so one in 4 is. */
    SMALL_FLOPS = 1 << 20,
    SMALL_TIMED_BITS = 2,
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
    schedule->bursts++;
}

/* Products and triangular solves: every element of either factor has a part in the result. */
static bool shows_factors_in_result(const Call *call) {
    return call->operand_count == ROLE_COUNT && !call_has_one_factor(call) &&
           call->operands[ROLE_OUT].access == ACCESS_WRITTEN;
}

static Role witnessed_factor(const Call *call, const uint64_t bytes[ROLE_COUNT]) {
    Role large = bytes[ROLE_RHS] > bytes[ROLE_LHS] ? ROLE_RHS : ROLE_LHS;
    bool qualifies =
        bytes[large] > WITNESSED_BYTES &&
        bytes[large] >= WITNESSED_RATIO * (bytes[other_factor(large)] + bytes[ROLE_OUT]) &&
        shows_factors_in_result(call);
    return qualifies ? large : ROLE_OUT;
}

static uint64_t ns_for(Work work) {
    return work.hashed_bytes / READ_BYTES_PER_NS + work.digested_bytes / DIGESTED_BYTES_PER_NS +
           work.remembered_lines * REMEMBERED_LINE_NS +
           work.followed_elements * FOLLOWED_ELEMENT_NS;
}

/* What a call is expected to take, and its fingerprints. */
typedef struct {
    uint64_t call_ns, hashing_ns;
} Costs;

/* Hashing runs on one thread, however many the call gets. */
static uint64_t threads_for(const Call *call, const Callee *callee) {
    int (*thread_count)(void) = atomic_load_explicit(&callee->thread_count, memory_order_relaxed);
    int threads =
        call->flops >= 2 * (uint64_t)FLOPS_PER_THREAD && thread_count ? thread_count() : 1;
    return threads > 1 ? clamp(call->flops / FLOPS_PER_THREAD, 1, (uint64_t)threads) : 1;
}

/* Sets the witnessed factor. */
static Costs costs_of(const Call *call, const Callee *callee, uint64_t followed_elements,
                      Plan *plan) {
    uint64_t bytes[ROLE_COUNT];
    for (Role role = 0; role < ROLE_COUNT; role++) {
        bytes[role] = operand_bytes(&call->operands[role]);
    }
    plan->witnessed = witnessed_factor(call, bytes);
    uint64_t read = bytes[ROLE_LHS] + bytes[ROLE_RHS];
    uint64_t hashed =
        plan->witnessed == ROLE_OUT ? read : read - bytes[plan->witnessed] + bytes[ROLE_OUT];
    uint64_t ns = scalar_size(call->routine.precision) == sizeof(float)
                      ? call->flops / SINGLE_FLOPS_PER_NS
                      : call->flops / DOUBLE_FLOPS_PER_NS;
    ns *= is_general_product(call->routine) ? 1 : LAPACK_SLOWDOWN;
    ns = ns > read / READ_BYTES_PER_NS ? ns : read / READ_BYTES_PER_NS;
    uint64_t threads = threads_for(call, callee);
    Work work = {.hashed_bytes = hashed, .followed_elements = followed_elements};
    return (Costs){threads > 1 ? ns / threads : ns, ROW_NS + ns_for(work)};
}

/* A gemv can read much for few FLOPs. */
static bool is_tiny(const Call *call) {
    Shape shape = call->shape;
    return call->flops < TINY_FLOPS && shape.k * (shape.m + shape.n) < TINY_ELEMENTS;
}

static unsigned thinning_bits(Costs costs, uint64_t calls) {
    unsigned bits = 0;
    while ((costs.hashing_ns > DEAR_NS || (costs.hashing_ns > (uint64_t)CHEAP_NS << bits &&
                                           calls > (uint64_t)MANY_CALLS << bits)) &&
           bits < MOST_THINNING_BITS && costs.hashing_ns * DEAR_ONE_IN > costs.call_ns << bits) {
        bits++;
    }
    return bits;
}

static bool goes_on_hashing(const Schedule *schedule, const SiteBudget *site) {
    bool is_wasteful =
        (site->has_repeated || site->last_find > 0) && site->calls <= WASTEFUL_FIRST_CALLS;
    uint64_t allowance_ns = is_wasteful ? WASTEFUL_ALLOWANCE_NS : ALLOWANCE_NS;
    return site->calls <= FEWEST_FIRST_CALLS ||
           (site->calls <= MOST_FIRST_CALLS &&
            (site->hashing_ns <= SITE_ALLOWANCE_NS ||
             schedule->hashing_ns <= allowance_ns + schedule->working_ns / HASHING_ONE_IN));
}

static bool goes_on_digesting(const Schedule *schedule, const SiteBudget *site) {
    bool is_wasteful = site->last_find > 0 && site->calls <= PATIENCE;
    uint64_t allowance_ns = is_wasteful ? WASTEFUL_ALLOWANCE_NS : DIGEST_ALLOWANCE_NS;
    return site->calls <= FEWEST_EXAMINED_CALLS ||
           (site->calls <= site->last_find + PATIENCE &&
            (site->digesting_ns <= SITE_ALLOWANCE_NS ||
             schedule->digesting_ns <= allowance_ns + schedule->working_ns / DIGESTING_ONE_IN));
}

/* A dear call is sampled only at the start of a burst, and in time only in some of them. */
static void plan_in_burst(const Schedule *schedule, SiteBudget *site, unsigned thinning,
                          bool has_parts, Plan *plan) {
    uint64_t length = clamp(schedule->burst >> thinning, 2 * schedule->warm_up, schedule->burst);
    uint64_t skipping =
        clamp((length << thinning) / schedule->burst, 1, 1 + site->bursts_joined / BURSTS_PER_SKIP);
    if (site->latest_burst != (uint32_t)schedule->bursts) {
        site->latest_burst = (uint32_t)schedule->bursts;
        site->bursts_missed = site->bursts_missed + 1U < skipping ? site->bursts_missed + 1 : 0;
        site->bursts_joined += site->bursts_missed == 0;
    }
    if (schedule->position <= length && site->bursts_missed == 0) {
        plan->weight =
            plan->fingerprint ? 0 : schedule->weight * skipping * schedule->burst / length;
        plan->fingerprint = true;
        plan->examine = has_parts && schedule->position <= 2 * schedule->warm_up;
        plan->warming_up = schedule->position <= schedule->warm_up;
        plan->delta_weight = schedule->delta_weight * skipping;
    }
}

/* Tells whether this call is the first past the site's first calls, in either respect. */
static bool plan_first_call(Schedule *schedule, SiteBudget *site, bool has_parts, Plan *plan) {
    bool examined = has_parts && !site->digests_are_sampled;
    site->is_old = !goes_on_hashing(schedule, site);
    site->digests_are_sampled |= site->is_old || !goes_on_digesting(schedule, site);
    plan->is_charged = !site->is_old;
    plan->fingerprint |= !site->is_old;
    plan->examine = has_parts && !site->digests_are_sampled;
    /* One whose finds have merely run out can wait for the next burst. */
    return site->is_old ||
           (examined && !plan->examine && site->calls <= site->last_find + PATIENCE);
}

static void plan_within_budget(Schedule *schedule, SiteBudget *site, const Call *call,
                               const Callee *callee, uint64_t followed_elements, Plan *plan) {
    bool has_parts = is_general_product(call->routine);
    Costs costs = has_parts && is_tiny(call) ? (Costs){call->flops / DOUBLE_FLOPS_PER_NS, ROW_NS}
                                             : costs_of(call, callee, followed_elements, plan);
    schedule->working_ns += costs.call_ns;
    plan->fingerprint = costs.hashing_ns * HASHING_ONE_IN <= costs.call_ns;
    bool just_aged = !site->is_old && plan_first_call(schedule, site, has_parts, plan);
    if (plan->fingerprint && plan->examine == has_parts) {
        return;
    }
    schedule->thins_repeats |= !plan->fingerprint;
    /* A site that has just gone over budget must not end without a sample. */
    if (schedule->position == schedule->period || just_aged) {
        start_period(schedule, !just_aged);
    }
    schedule->age++;
    unsigned thinning = thinning_bits(costs, site->calls);
    if (schedule->position++ < schedule->burst) {
        plan_in_burst(schedule, site, thinning, has_parts, plan);
    }
    if (!plan->fingerprint || plan->weight > 0) {
        plan->drawn = draw_call(&schedule->draws, probe_call(call), thinning);
    }
    if (plan->drawn > 0 && !plan->fingerprint) {
        plan->fingerprint = true;
        plan->weight = 1;
    }
}

static bool is_timed(const SiteBudget *site, const Call *call) {
    unsigned bits = call->flops < TINY_FLOPS ? TIMED_BITS : SMALL_TIMED_BITS;
    return call->flops >= SMALL_FLOPS || site->calls <= PATIENCE ||
           (site->calls * 0x9e3779b97f4a7c15U) >> (64 - bits) == 0;
}

void budget_plan(Schedule *schedule, SiteBudget *site, const Call *call, const Callee *callee,
                 uint64_t followed_elements, Plan *plan) {
    *plan = (Plan){.witnessed = ROLE_OUT};
    site->calls++;
    if (settings.detail == DETAIL_AUTO) {
        plan_within_budget(schedule, site, call, callee, followed_elements, plan);
    } else if (settings.detail == DETAIL_FULL) {
        plan->fingerprint = true;
        plan->examine = is_general_product(call->routine);
    }
    plan->timed = plan->fingerprint || is_timed(site, call);
}

static void charge(uint64_t *thread_ns, uint32_t *site_ns, uint64_t ns) {
    *thread_ns += ns;
    *site_ns = (uint32_t)clamp(*site_ns + ns, 0, UINT32_MAX);
}

void budget_charge_hashes(Schedule *schedule, SiteBudget *site, const Plan *plan, Work work) {
    if (plan->is_charged) {
        charge(&schedule->hashing_ns, &site->hashing_ns, ROW_NS + ns_for(work));
    }
}

void budget_charge_digests(Schedule *schedule, SiteBudget *site, const Plan *plan, Work work) {
    if (plan->is_charged && !site->digests_are_sampled) {
        charge(&schedule->digesting_ns, &site->digesting_ns, ns_for(work));
    }
}

void budget_note_product(Schedule *schedule, SiteBudget *site, uint64_t product) {
    if (site->calls <= WASTEFUL_FIRST_CALLS && !site->has_repeated) {
        uint32_t *slot = &schedule->recent_products[product % RECENT_PRODUCTS];
        site->has_repeated = *slot == (uint32_t)(product >> 32);
        *slot = (uint32_t)(product >> 32);
    }
}

void budget_note_find(Schedule *schedule, SiteBudget *site, uint64_t distance) {
    site->last_find = site->calls;
    schedule->cycle = distance > schedule->cycle ? distance : schedule->cycle;
}
