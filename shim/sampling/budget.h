/* How closely to look at each call. A thread has one balance of time, which the host's work earns
 * and looking spends. A site's first calls are all looked at while it lasts, and the rest are
 * sampled. Times are nominal and never read from a clock, so two runs agree. */
#ifndef OPSCOPE_SHIM_SAMPLING_BUDGET_H
#define OPSCOPE_SHIM_SAMPLING_BUDGET_H

#include "core/call/call.h"
#include "shim/sampling/bursts.h"
#include "shim/sampling/draws.h"

enum { RECENT_PRODUCTS = 512 };

/* A tiny call takes less time than its row does, and a weighty one much more. */
typedef enum { CALL_TINY, CALL_MIDDLING, CALL_WEIGHTY, CALL_SIZE_COUNT } CallSize;

typedef struct {
    Bursts bursts;
    Draws draws;
} Samples;

/* A thread's. Starts zeroed. */
typedef struct {
    int64_t balance; /* in ns of the host's work, of which looking for one ns costs many */
    uint64_t sites;
    uint64_t earlier_workers;       /* threads and forked processes of its program */
    uint64_t tiny_ns;               /* spent on tiny calls */
    uint64_t waste_ns;              /* spent beside the balance, at sites that show waste */
    Samples tiny_samples, samples;  /* apart, so that tiny calls crowd no others out */
    SiteBursts parts[CALL_WEIGHTY]; /* all smaller calls of a size take part as one site */
    uint32_t recent_products[RECENT_PRODUCTS];
} Budget;

/* Those of a site that are all looked at. */
typedef struct {
    bool are_over;
    bool are_over_for_parts; /* for rows and slices, which comes no later */
    uint32_t calls;
    uint32_t last_find;          /* the latest that reused rows or slices */
    uint64_t spent_ns, found_ns; /* on them, and of waste in them */
} FirstCalls;

/* Starts zeroed. */
typedef struct {
    uint64_t calls;
    uint64_t seen_call; /* the latest that was looked at, other than for its content */
    FirstCalls first[CALL_SIZE_COUNT];
    SiteBursts bursts; /* of its weighty calls */
} SiteBudget;

typedef struct {
    uint64_t flops;
    uint64_t call_ns;        /* of the host's work */
    uint64_t fingerprint_ns; /* of all that comes with a row of its own in the trace */
    bool has_parts;          /* rows and slices to examine, whose price shows only afterwards */
    CallSize size;
} Price;

typedef struct {
    bool timed;
    bool fingerprint;
    bool compare;    /* sample its factors' values, for their distance to those of other calls */
    bool examine;    /* digest rows and slices */
    bool warming_up; /* but only for later calls to compare with */
    uint64_t weight; /* 0 for certain, or how many calls this one is sampled from */
    uint64_t delta_weight;
    uint64_t burst; /* the number of the one that it is in, or 0 */
    uint64_t drawn; /* 0, or one in how many is drawn by content, as this one was */
} Plan;

/* Whether the calls around it are fingerprinted too. */
static inline bool plan_sees_neighbours(const Plan *plan) {
    return plan->fingerprint && !(plan->drawn > 0 && plan->weight == 1);
}

void budget_plan(Budget *budget, SiteBudget *site, const Call *call, const Price *price,
                 Plan *plan);

/* What it takes to plan most of a site's further calls of one size. */
typedef struct {
    uint64_t flops, call_ns;
    Samples *samples; /* NULL where nothing is sampled */
    unsigned thinning;
} Pass;

/* False unless a glance can now tell that such a call is to be neither looked at nor timed. */
bool budget_grant_pass(Budget *budget, const SiteBudget *site, const Price *price, Pass *pass);

/* In place of budget_plan. False, with nothing done, where the call needs a plan. */
bool budget_pass_over(Budget *budget, SiteBudget *site, const Pass *pass, uint64_t glance);

/* What looking at a call has taken and found. */
typedef struct {
    uint64_t fingerprint_ns, parts_ns;
    uint64_t product;
    uint64_t reused_ns; /* of its rows or slices; 0 where that is not material */
    uint64_t distance;  /* to the call that had them, in examined calls */
} Look;

/* Sampled calls are free, since their odds bound them. */
void budget_charge(Budget *budget, SiteBudget *site, const Price *price, const Look *look);

#endif
