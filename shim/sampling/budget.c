#include "shim/sampling/budget.h"

#include "core/base/mix.h"
#include "core/cache/costs.h"
#include "shim/host/settings.h"
#include "shim/sampling/rates.h"

enum {
    WORK_PER_LOOK = 100, /* so looking may add 1% */
    /* What a thread may owe. Tiny calls get a part of it, once, and less where there are many
     * sites: that is a large program, in which they would only fill the trace. */
    CREDIT_NS = 9000000,
    MOST_TINY_CREDIT_NS = 6000000,
    LEAST_TINY_CREDIT_NS = 1500000,
    /* Likewise, from its third thread or forked worker on, each gets a quarter of the last. */
    MOST_QUARTERINGS = 3,
    /* A site whose waste repays a part of the look may spend more, to make its findings exact. */
    WASTEFUL_CREDIT_NS = 64000000,
    LOOK_PER_WASTE = 8,
    /* Whatever is owed, a site gets a first call for each of these that its calls take. */
    NS_PER_FIRST_CALL = 1000,
    FEWEST_FIRST_CALLS = 2,
    USUAL_FIRST_CALLS = 16,
    WEIGHTY_CREDIT_NS = 500000, /* which each site's weighty calls may spend, whatever is owed */
    MOST_FIRST_CALLS = 10000,
    /* A sample is thinned until it adds no more than this to a call, or little beside the call. */
    NS_PER_BURST_CALL = TRACE_ROW_NS / 15,
    NS_PER_DRAWN_CALL = 2 * TRACE_ROW_NS,
    MOST_THINNING_BITS = 5,
    LONGEST_TINY_CYCLE = 256,
    /* Values fill most of a tiny call's row, and say the least. */
    COMPARED_ONE_IN = 8,
    /* Reading the clock adds too much to a smaller call, which is timed in proportion. */
    TIMED_FLOPS = 1 << 20,
    FLOPS_PER_LOT = 1 << 15,
    LOT_BITS = 9,
};

static uint64_t sure_calls(const Price *price) {
    return clamp(price->call_ns / NS_PER_FIRST_CALL, FEWEST_FIRST_CALLS, USUAL_FIRST_CALLS);
}

static bool is_wasteful(const Budget *budget, const FirstCalls *first) {
    return first->found_ns * LOOK_PER_WASTE > first->spent_ns &&
           first->calls <= MOST_FIRST_CALLS / 10 && budget->waste_ns < WASTEFUL_CREDIT_NS;
}

static uint64_t tiny_credit_ns(const Budget *budget) {
    uint64_t quarterings = clamp(budget->earlier_workers, 1, 1 + MOST_QUARTERINGS) - 1;
    return clamp((uint64_t)2 * MOST_TINY_CREDIT_NS / budget->sites, LEAST_TINY_CREDIT_NS,
                 MOST_TINY_CREDIT_NS) >>
           2 * quarterings;
}

static bool can_pay(const Budget *budget, const FirstCalls *first, const Price *price,
                    int64_t credit_ns) {
    if (price->size == CALL_WEIGHTY && first->spent_ns <= WEIGHTY_CREDIT_NS) {
        return true;
    }
    return budget->balance >= -credit_ns * WORK_PER_LOOK &&
           (price->size != CALL_TINY || budget->tiny_ns < tiny_credit_ns(budget));
}

static bool goes_on_fingerprinting(const Budget *budget, const FirstCalls *first,
                                   const Price *price) {
    return first->calls <= sure_calls(price) || is_wasteful(budget, first) ||
           (first->calls <= MOST_FIRST_CALLS && can_pay(budget, first, price, CREDIT_NS));
}

static bool awaits_find(const FirstCalls *first) {
    return first->calls <= first->last_find + USUAL_BURST;
}

/* Rows and slices leave the last third of the credit to fingerprints. */
static bool goes_on_examining(const Budget *budget, const FirstCalls *first, const Price *price) {
    return first->calls <= sure_calls(price) / 4 ||
           (first->last_find > 0 && first->calls <= USUAL_BURST && is_wasteful(budget, first)) ||
           (awaits_find(first) && can_pay(budget, first, price, (int64_t)CREDIT_NS / 3 * 2));
}

/* True where this call is the first past the site's first calls, in either respect, so that a
 * burst should start: the site may end soon. One whose finds have merely run out can wait. */
__attribute__((noinline)) static bool plan_first_call(const Budget *budget, FirstCalls *first,
                                                      const Price *price, Plan *plan) {
    bool examined = price->has_parts && !first->are_over_for_parts;
    first->calls++;
    first->are_over = !goes_on_fingerprinting(budget, first, price);
    first->are_over_for_parts |= first->are_over || !goes_on_examining(budget, first, price);
    plan->fingerprint |= !first->are_over;
    plan->examine = price->has_parts && !first->are_over_for_parts;
    return (first->are_over || (examined && !plan->examine && awaits_find(first))) &&
           price->size == CALL_WEIGHTY;
}

/* Each halves a call's chance to be sampled. */
static unsigned thinning_bits(const Price *price, uint64_t least_ns) {
    uint64_t allowed = clamp(price->call_ns / USUAL_ODDS, least_ns, UINT64_MAX);
    unsigned bits = 0;
    while (bits < MOST_THINNING_BITS && price->fingerprint_ns > allowed << bits) {
        bits++;
    }
    return bits;
}

/* The first few are, for the sake of short runs. */
static bool is_compared(const Bursts *bursts) {
    return bursts->count <= 2 || scramble(bursts->count) % COMPARED_ONE_IN == 0;
}

static Samples *samples_for(Budget *budget, const Price *price) {
    return price->size == CALL_TINY ? &budget->tiny_samples : &budget->samples;
}

/* Bursts can miss a site of smaller calls altogether. So one call is sampled alone whenever its
 * calls have doubled without that. */
static inline bool is_overlooked(const SiteBudget *site, uint64_t number) {
    return number >= 2 * site->seen_call + 2;
}

static void plan_sample(Budget *budget, SiteBudget *site, const Call *call, const Price *price,
                        bool starts_burst, Plan *plan) {
    Samples *samples = samples_for(budget, price);
    bool is_tiny = price->size == CALL_TINY;
    samples->bursts.thins_repeats |= !plan->fingerprint;
    BurstPlace place = bursts_next(
        &samples->bursts, price->size == CALL_WEIGHTY ? &site->bursts : &budget->parts[price->size],
        starts_burst, thinning_bits(price, NS_PER_BURST_CALL));
    if (!plan->fingerprint) {
        plan->drawn = draw_call(&samples->draws, call, thinning_bits(price, NS_PER_DRAWN_CALL));
        bool is_alone =
            place.weight == 0 && price->size != CALL_WEIGHTY && is_overlooked(site, site->calls);
        uint64_t weight = is_alone ? site->calls - site->seen_call : place.weight;
        plan->weight = weight > 0 ? weight : plan->drawn > 0;
        plan->fingerprint = plan->weight > 0;
        plan->compare = place.weight > 0 && (!is_tiny || is_compared(&samples->bursts));
        plan->burst = place.weight > 0 ? 2 * (uint64_t)samples->bursts.count - is_tiny : 0;
    }
    if (place.weight > 0) {
        plan->examine = price->has_parts && place.examines;
        plan->warming_up = place.warms_up;
        plan->delta_weight = place.delta_weight;
    }
}

static void plan_within_budget(Budget *budget, SiteBudget *site, const Call *call,
                               const Price *price, Plan *plan) {
    budget->balance += (int64_t)price->call_ns;
    plan->fingerprint = price->fingerprint_ns * WORK_PER_LOOK <= price->call_ns;
    FirstCalls *first = &site->first[price->size];
    bool starts_burst = !first->are_over && plan_first_call(budget, first, price, plan);
    plan->compare = plan->fingerprint;
    if (!plan->fingerprint || plan->examine != price->has_parts) {
        plan_sample(budget, site, call, price, starts_burst, plan);
    }
    site->seen_call = plan_sees_neighbours(plan) ? site->calls : site->seen_call;
}

/* `number` counts the site's calls. */
static inline bool wins_timing(uint64_t number, uint64_t flops) {
    return (number * 0x9e3779b97f4a7c15U >> (64 - LOT_BITS)) * FLOPS_PER_LOT <= flops;
}

void budget_plan(Budget *budget, SiteBudget *site, const Call *call, const Price *price,
                 Plan *plan) {
    *plan = (Plan){0};
    budget->sites += site->calls++ == 0;
    if (settings.detail == DETAIL_AUTO) {
        plan_within_budget(budget, site, call, price, plan);
    } else if (settings.detail == DETAIL_FULL) {
        plan->fingerprint = plan->compare = true;
        plan->examine = price->has_parts;
    }
    plan->timed = plan->fingerprint || site->calls <= USUAL_BURST || price->flops >= TIMED_FLOPS ||
                  wins_timing(site->calls, price->flops);
}

bool budget_grant_pass(Budget *budget, const SiteBudget *site, const Price *price, Pass *pass) {
    if (site->calls <= USUAL_BURST || price->flops >= TIMED_FLOPS) {
        return false;
    }
    *pass = (Pass){.flops = price->flops};
    if (settings.detail == DETAIL_AUTO) {
        pass->call_ns = price->call_ns;
        pass->samples = samples_for(budget, price);
        pass->thinning = thinning_bits(price, NS_PER_DRAWN_CALL);
        return site->first[price->size].are_over &&
               thinning_bits(price, NS_PER_BURST_CALL) >= SHORTENING_BITS &&
               draws_go_by_glance(&pass->samples->draws, pass->thinning);
    }
    return settings.detail == DETAIL_COUNTS;
}

bool budget_pass_over(Budget *budget, SiteBudget *site, const Pass *pass, uint64_t glance) {
    if (wins_timing(site->calls + 1, pass->flops)) {
        return false;
    }
    if (pass->samples) {
        if (is_overlooked(site, site->calls + 1) || !bursts_are_resting(&pass->samples->bursts) ||
            !draws_pass_over(&pass->samples->draws, glance, pass->thinning)) {
            return false;
        }
        bursts_advance(&pass->samples->bursts);
        budget->balance += (int64_t)pass->call_ns;
    }
    site->calls++;
    return true;
}

static bool is_recent(Budget *budget, uint64_t product) {
    uint32_t *slot = &budget->recent_products[product % RECENT_PRODUCTS];
    bool was_there = *slot == (uint32_t)(product >> 32);
    *slot = (uint32_t)(product >> 32);
    return was_there;
}

void budget_charge(Budget *budget, SiteBudget *site, const Price *price, const Look *look) {
    FirstCalls *first = &site->first[price->size];
    if (look->reused_ns > 0) {
        first->last_find = first->calls;
        Bursts *bursts = &samples_for(budget, price)->bursts;
        uint64_t cycle =
            clamp(look->distance, 0, price->size == CALL_TINY ? LONGEST_TINY_CYCLE : UINT64_MAX);
        bursts->cycle = clamp(cycle, bursts->cycle, UINT64_MAX);
    }
    if (first->are_over) {
        return;
    }
    uint64_t ns = look->fingerprint_ns + (first->are_over_for_parts ? 0 : look->parts_ns);
    if (is_wasteful(budget, first)) {
        budget->waste_ns += ns;
    } else {
        budget->balance -= (int64_t)ns * WORK_PER_LOOK;
    }
    budget->tiny_ns += price->size == CALL_TINY ? look->fingerprint_ns : 0;
    first->spent_ns += ns;
    if (price->size == CALL_WEIGHTY) {
        first->found_ns += is_recent(budget, look->product) ? price->call_ns : look->reused_ns;
    }
}
