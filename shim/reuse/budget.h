/* How closely to look at each call. It goes by counts, shapes and the library's threads, and never
 * by the clock, so two runs agree. */
#ifndef OPSCOPE_SHIM_REUSE_BUDGET_H
#define OPSCOPE_SHIM_REUSE_BUDGET_H

#include "core/call/call.h"
#include "shim/blas/callee.h"
#include "shim/reuse/draw.h"
#include "shim/reuse/work.h"

enum { RECENT_PRODUCTS = 512 };

/* Calls that are over budget are sampled twice: by content, for repeats at any distance, and in
 * bursts, for frequent products and for all that takes consecutive calls to see. All of a thread's
 * sites share the bursts, so repeats between sites show too. A zeroed schedule is at its start. */
typedef struct {
    uint64_t age;      /* calls that were over budget */
    uint64_t position; /* in the period, which starts with its burst */
    uint64_t period;
    uint64_t burst;
    uint64_t warm_up;              /* calls examined at its start, before as many that count */
    uint64_t ratio;                /* of the period to its burst */
    uint64_t weight, delta_weight; /* for the plans of this burst */
    uint64_t postponed; /* calls that the next burst's delta_weight is to stand for too */
    uint64_t cycle;     /* the most calls seen between two that shared rows or slices */
    bool thins_repeats; /* and not only rows and slices */
    Draws draws;
    uint64_t bursts;
    /* Nominal: in BLAS, and on the fingerprints, and the rows and slices, of first calls. */
    uint64_t working_ns, hashing_ns, digesting_ns;
    uint32_t recent_products[RECENT_PRODUCTS];
} Schedule;

typedef struct {
    uint64_t calls;
    uint32_t hashing_ns, digesting_ns;
    uint32_t latest_burst; /* that it has met */
    uint32_t bursts_joined;
    uint8_t bursts_missed; /* in a row */
    bool digests_are_sampled;
    bool has_repeated;
    uint64_t last_find; /* the latest that reused rows or slices */
    bool is_old;        /* its first calls are over */
} SiteBudget;

typedef struct {
    bool timed;
    bool is_charged; /* as one of its site's first calls */
    bool fingerprint;
    bool examine;    /* digest rows and slices */
    bool warming_up; /* but only for later calls to compare with */
    Role witnessed;  /* the factor that the result stands in for, or ROLE_OUT for none */
    uint64_t weight; /* 0 for certain, or how many calls this one is sampled from */
    uint64_t delta_weight;
    uint64_t drawn; /* 0, or one in how many is drawn by content, as this one was */
} Plan;

/* Whether the calls around it are fingerprinted too. */
static inline bool plan_sees_neighbours(const Plan *plan) {
    return plan->fingerprint && !(plan->drawn > 0 && plan->weight == 1);
}

void budget_plan(Schedule *schedule, SiteBudget *site, const Call *call, const Callee *callee,
                 uint64_t followed_elements, Plan *plan);

/* Tell it what a call that was planned has taken. */
void budget_charge_hashes(Schedule *schedule, SiteBudget *site, const Plan *plan, Work work);
void budget_charge_digests(Schedule *schedule, SiteBudget *site, const Plan *plan, Work work);

void budget_note_product(Schedule *schedule, SiteBudget *site, uint64_t product);

/* Tells it that the latest call reused parts of one made `distance` examined calls earlier. */
void budget_note_find(Schedule *schedule, SiteBudget *site, uint64_t distance);

#endif
