/* How closely to look at each call. A thread has one balance of time, which the host's work earns
 * and looking spends. A site's first calls are all looked at while it lasts, and the rest are
 * sampled. Times are nominal and never read from a clock, so two runs agree. */
#ifndef OPSCOPE_SHIM_SAMPLING_BUDGET_H
#define OPSCOPE_SHIM_SAMPLING_BUDGET_H

#include "core/call/call.h"
#include "shim/sampling/bursts.h"
#include "shim/sampling/draws.h"

enum { RECENT_PRODUCTS = 512 };

/* A thread's. Starts zeroed. */
typedef struct {
    int64_t balance; /* in ns of the host's work, of which looking for one ns costs many */
    Bursts bursts;
    Draws draws;
    uint32_t recent_products[RECENT_PRODUCTS];
} Budget;

/* Starts zeroed. */
typedef struct {
    uint64_t calls;
    uint64_t spent_ns;
    uint64_t last_find; /* the latest call that reused rows or slices */
    SiteBursts bursts;
    bool has_repeated;
    bool samples_parts; /* its first calls are over for rows and slices */
    bool samples_calls; /* and for fingerprints too */
} SiteBudget;

typedef struct {
    uint64_t call_ns;        /* of the host's work */
    uint64_t fingerprint_ns; /* of all that comes with a row of its own in the trace */
    bool has_parts;          /* rows and slices to examine, whose price shows only afterwards */
} Price;

typedef struct {
    bool timed;
    bool fingerprint;
    bool examine;    /* digest rows and slices */
    bool warming_up; /* but only for later calls to compare with */
    uint64_t weight; /* 0 for certain, or how many calls this one is sampled from */
    uint64_t delta_weight;
    uint64_t drawn; /* 0, or one in how many is drawn by content, as this one was */
} Plan;

/* Whether the calls around it are fingerprinted too. */
static inline bool plan_sees_neighbours(const Plan *plan) {
    return plan->fingerprint && !(plan->drawn > 0 && plan->weight == 1);
}

void budget_plan(Budget *budget, SiteBudget *site, const Call *call, Price price, Plan *plan);

/* What looking at the latest call has taken. Sampled calls are free, since their odds bound them.
 */
void budget_charge(Budget *budget, SiteBudget *site, uint64_t fingerprint_ns, uint64_t parts_ns);

void budget_note_product(Budget *budget, SiteBudget *site, uint64_t product);

/* Tells it that the latest call reused parts of one made `distance` examined calls earlier. */
void budget_note_find(Budget *budget, SiteBudget *site, uint64_t distance);

#endif
