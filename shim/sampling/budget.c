#include "shim/sampling/budget.h"

#include "core/cache/costs.h"
#include "core/content/probe.h"
#include "shim/host/settings.h"
#include "shim/sampling/rates.h"

enum {
    WORK_PER_LOOK = 100, /* so looking may add 1% */
    /* What a thread may owe, and what a site may spend whatever is owed. */
    CREDIT_NS = 12000000,
    SITE_CREDIT_NS = 500000,
    /* A site that shows waste gets more for a while, so that a short run's findings are exact. */
    WASTEFUL_CREDIT_NS = 96000000,
    FEWEST_FIRST_CALLS = 16,
    MOST_FIRST_CALLS = 10000,
    MOST_THINNING_BITS = 5,
    /* Reading the clock adds too much to a smaller call, which is timed in proportion. */
    TIMED_FLOPS = 1 << 20,
};

static bool can_pay(const Budget *budget, const SiteBudget *site, int64_t credit_ns) {
    return site->spent_ns <= SITE_CREDIT_NS || budget->balance >= -credit_ns * WORK_PER_LOOK;
}

static bool goes_on_fingerprinting(const Budget *budget, const SiteBudget *site) {
    bool is_wasteful =
        (site->has_repeated || site->last_find > 0) && site->calls <= MOST_FIRST_CALLS / 10;
    return site->calls <= FEWEST_FIRST_CALLS ||
           (site->calls <= MOST_FIRST_CALLS &&
            can_pay(budget, site, is_wasteful ? WASTEFUL_CREDIT_NS : CREDIT_NS));
}

static bool awaits_find(const SiteBudget *site) {
    return site->calls <= site->last_find + USUAL_BURST;
}

/* Rows and slices leave the last third of the credit to fingerprints. */
static bool goes_on_examining(const Budget *budget, const SiteBudget *site) {
    bool is_wasteful = site->last_find > 0 && site->calls <= USUAL_BURST;
    int64_t credit_ns = is_wasteful ? WASTEFUL_CREDIT_NS : CREDIT_NS;
    return site->calls <= FEWEST_FIRST_CALLS / 4 ||
           (awaits_find(site) && can_pay(budget, site, credit_ns / 3 * 2));
}

/* True where this call is the first past the site's first calls, in either respect, so that a
 * burst must start: the site may end soon. One whose finds have merely run out can wait. */
static bool plan_first_call(const Budget *budget, SiteBudget *site, bool has_parts, Plan *plan) {
    bool examined = has_parts && !site->samples_parts;
    site->samples_calls = !goes_on_fingerprinting(budget, site);
    site->samples_parts |= site->samples_calls || !goes_on_examining(budget, site);
    plan->fingerprint |= !site->samples_calls;
    plan->examine = has_parts && !site->samples_parts;
    return site->samples_calls || (examined && !plan->examine && awaits_find(site));
}

/* A call is sampled the less, the more its fingerprint adds to it. Where that takes about as long
 * as a trace row, this comes by degrees, as the site's calls outgrow a sample. */
static unsigned thinning_bits(Price price, uint64_t calls) {
    uint64_t ns = price.fingerprint_ns;
    bool is_dear = ns > (uint64_t)8 * TRACE_ROW_NS;
    unsigned bits = 0;
    while (bits < MOST_THINNING_BITS && ns * USUAL_ODDS > price.call_ns << bits &&
           (is_dear || (ns > (uint64_t)TRACE_ROW_NS * 6 / 5 << bits && calls > (uint64_t)SAMPLE_SIZE
                                                                                   << bits))) {
        bits++;
    }
    return bits;
}

static void plan_within_budget(Budget *budget, SiteBudget *site, const Call *call, Price price,
                               Plan *plan) {
    budget->balance += (int64_t)price.call_ns;
    plan->fingerprint = price.fingerprint_ns * WORK_PER_LOOK <= price.call_ns;
    bool starts_burst =
        !site->samples_calls && plan_first_call(budget, site, price.has_parts, plan);
    if (plan->fingerprint && plan->examine == price.has_parts) {
        return;
    }
    budget->bursts.thins_repeats |= !plan->fingerprint;
    unsigned thinning = thinning_bits(price, site->calls);
    BurstPlace place = bursts_next(&budget->bursts, &site->bursts, starts_burst, thinning);
    if (!plan->fingerprint) {
        plan->drawn = draw_call(&budget->draws, probe_call(call), thinning);
        plan->weight = place.weight > 0 ? place.weight : plan->drawn > 0;
        plan->fingerprint = plan->weight > 0;
    }
    if (place.weight > 0) {
        plan->examine = price.has_parts && place.examines;
        plan->warming_up = place.warms_up;
        plan->delta_weight = place.delta_weight;
    }
}

/* At least one in 32 is. */
static bool is_timed(const SiteBudget *site, const Call *call) {
    uint64_t lot = site->calls * 0x9e3779b97f4a7c15U >> 59;
    return site->calls <= USUAL_BURST || lot * (TIMED_FLOPS / 32) <= call->flops;
}

void budget_plan(Budget *budget, SiteBudget *site, const Call *call, Price price, Plan *plan) {
    *plan = (Plan){0};
    site->calls++;
    if (settings.detail == DETAIL_AUTO) {
        plan_within_budget(budget, site, call, price, plan);
    } else if (settings.detail == DETAIL_FULL) {
        plan->fingerprint = true;
        plan->examine = price.has_parts;
    }
    plan->timed = plan->fingerprint || is_timed(site, call);
}

void budget_charge(Budget *budget, SiteBudget *site, uint64_t fingerprint_ns, uint64_t parts_ns) {
    uint64_t ns = (site->samples_calls ? 0 : fingerprint_ns) + (site->samples_parts ? 0 : parts_ns);
    budget->balance -= (int64_t)ns * WORK_PER_LOOK;
    site->spent_ns += ns;
}

void budget_note_product(Budget *budget, SiteBudget *site, uint64_t product) {
    if (!site->samples_calls && !site->has_repeated) {
        uint32_t *slot = &budget->recent_products[product % RECENT_PRODUCTS];
        site->has_repeated = *slot == (uint32_t)(product >> 32);
        *slot = (uint32_t)(product >> 32);
    }
}

void budget_note_find(Budget *budget, SiteBudget *site, uint64_t distance) {
    site->last_find = site->calls;
    budget->bursts.cycle = distance > budget->bursts.cycle ? distance : budget->bursts.cycle;
}
