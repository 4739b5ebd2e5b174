#include "miner/analysis/flow/results.h"

#include "core/trace/frame_names.h"
#include "miner/analysis/flow/chain.h"
#include "miner/base/memory.h"

#include <math.h>
#include <stdlib.h>

enum { WAITING_RESULTS = 256, MOST_STEPS = MOST_CHAIN_FACTORS - 1 };

/* Beyond these, the inverse or the order may be meant, and the gain is in doubt. */
static const double MOST_VECTORS = 1.0 / 8; /* of the inverse's size */
static const double MOST_REORDERED_COST = 0.5;
/* What is left after the rewrite runs at a lower rate than what is dropped. */
static const double TIME_SAVED_BY_SOLVING = 0.8;

struct FollowedResult {
    ResultSite site;
    CallRecord call; /* without its factors */
    bool is_claimed;
    double uses, vectors; /* by later calls, sampled or not */
    FollowedResult *user; /* the first, if it is sure to have multiplied this very matrix */
    FollowedResult *parts[FACTOR_COUNT]; /* of which this is the `user` */
};

void note_partner(Tally *tally, KindId kind, const Stack *partner) {
    const Frame *frame = stack_headline_frame(partner);
    Text place = {0};
    if (frame) {
        frame_add_short_name(frame, &place);
    }
    keep_remark(tally->partners[kind - KIND_TRANSPOSED], text_string(&place));
    text_free(&place);
}

static void claim(FollowedResult *result, Claim claim, const FollowedResult *partner) {
    estimate_waste(result->site.estimator, &result->call, claim, result->site.tally);
    note_partner(result->site.tally, claim.kind, partner->site.stack);
}

static void judge_inverse(FollowedResult *inverse) {
    double size = (double)inverse->call.shape.m;
    if (inverse->user && !inverse->is_claimed && inverse->vectors <= MOST_VECTORS * size) {
        /* A solve costs as many FLOPs as the product that it replaces. */
        double share =
            1 - (double)inverse->call.detail.factoring_flops / (double)inverse->call.flops;
        claim(inverse, (Claim){KIND_INVERSE, share, TIME_SAVED_BY_SOLVING * share}, inverse->user);
    }
}

/* A product that only its user needs. */
static bool is_step(const FollowedResult *result) {
    return result && result->user && result->uses <= 1 && !result->call.detail.inverts &&
           !result->is_claimed && !result->user->is_claimed;
}

/* The calls that make up one chain, the last of them first. */
typedef struct {
    FollowedResult *items[MOST_STEPS];
    size_t count;
} ChainSteps;

/* NOLINTNEXTLINE(misc-no-recursion): each level uses up one of a few steps */
static Chain chain_of(FollowedResult *result, ChainSteps *steps) {
    Shape shape = result->call.shape;
    Chain sides[FACTOR_COUNT] = {{{shape.m, shape.k}, 1}, {{shape.k, shape.n}, 1}};
    steps->items[steps->count++] = result;
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        if (is_step(result->parts[role]) && steps->count < MOST_STEPS) {
            Chain part = chain_of(result->parts[role], steps);
            bool is_transposed = result->call.detail.links[role] == LINK_TRANSPOSED;
            sides[role] = is_transposed ? chain_reversed(&part) : part;
        }
    }
    Chain chain = sides[ROLE_LHS];
    for (size_t i = 1; i <= sides[ROLE_RHS].count; i++) {
        chain.sizes[++chain.count] = sides[ROLE_RHS].sizes[i];
    }
    return chain;
}

static int by_falling_flops(const void *left, const void *right) {
    const FollowedResult *const *a = left;
    const FollowedResult *const *b = right;
    return order_of((*b)->call.flops, (*a)->call.flops);
}

/* The costliest steps are the ones that go. The new ones run as slowly as the slowest did. */
static void claim_steps(ChainSteps *steps, const Chain *chain, double least_flops) {
    FollowedResult *last = steps->items[0];
    FollowedResult *inner = steps->items[1];
    double flops = -least_flops;
    double ns = 0;
    double slowest = 0;
    for (size_t i = 0; i < steps->count; i++) {
        const CallRecord *call = &steps->items[i]->call;
        flops += (double)call->flops;
        ns += (double)call->ns;
        slowest = fmax(slowest, (double)call->ns / (double)call->flops);
    }
    if (least_flops > MOST_REORDERED_COST * (flops + least_flops)) {
        return;
    }
    ns -= least_flops * slowest;
    Text sizes = {0};
    chain_encode(chain, &sizes);
    qsort((void *)steps->items, steps->count, sizeof(FollowedResult *), by_falling_flops);
    for (size_t i = 0; i < steps->count && flops > 0; i++) {
        FollowedResult *step = steps->items[i];
        Claim part = {KIND_ORDER, fmin(1, flops / (double)step->call.flops),
                      fmax(0, fmin(1, ns / fmax(1, (double)step->call.ns)))};
        claim(step, part, step == last ? inner : last);
        keep_remark(step->site.tally->chain, text_string(&sizes));
        flops -= (double)step->call.flops;
        ns -= (double)step->call.ns;
    }
    text_free(&sizes);
}

static void judge_chain(FollowedResult *first) {
    FollowedResult *last = first;
    for (size_t count = 1; is_step(last) && count < MOST_STEPS; count++) {
        last = last->user;
    }
    ChainSteps steps = {0};
    Chain chain = chain_of(last, &steps);
    /* BLAS multiplies a vector from the left by way of the transposed matrix. */
    if (is_matrix_by_vector(last->site.routine) &&
        last->call.detail.links[ROLE_LHS] == LINK_TRANSPOSED) {
        chain = chain_reversed(&chain);
    }
    if (steps.count > 1) {
        double flops_of_one = is_complex(last->site.routine.precision) ? 8 : 2;
        claim_steps(&steps, &chain, flops_of_one * chain_least_cost(&chain));
    }
    for (size_t i = 0; i < steps.count; i++) {
        steps.items[i]->is_claimed = true;
    }
}

static void retire_oldest(Results *results) {
    FollowedResult *result = &results->ring[results->first++ % WAITING_RESULTS];
    if (result->call.detail.inverts) {
        judge_inverse(result);
    } else if (is_step(result)) {
        judge_chain(result);
    }
    for (Role role = 0; result->user && role < FACTOR_COUNT; role++) {
        FollowedResult **part = &result->user->parts[role];
        *part = *part == result ? NULL : *part;
    }
}

static FollowedResult *find_origin(const Results *results, const CallRecord *call, Role role) {
    for (uint64_t i = results->end; call->detail.origins[role] && i-- > results->first;) {
        FollowedResult *result = &results->ring[i % WAITING_RESULTS];
        if (result->call.sequence == call->detail.origins[role] &&
            result->call.thread == call->thread) {
            return result;
        }
    }
    return NULL;
}

/* An edited trace may link any two calls. */
static bool fits(const FollowedResult *origin, const CallRecord *call, Role role) {
    Shape made = origin->call.shape;
    uint64_t columns = origin->call.detail.inverts ? made.m : made.n;
    bool is_transposed = call->detail.links[role] == LINK_TRANSPOSED;
    return role_rows(call->shape, role) == (is_transposed ? columns : made.m) &&
           role_columns(call->shape, role) == (is_transposed ? made.m : columns);
}

static void use(FollowedResult *origin, ResultSite site, const CallRecord *call, Role role,
                FollowedResult *user) {
    /* A sampled call stands for others, which may well have had this result too. */
    double times = fmax(1, (double)call->weight / fmax(1, (double)origin->call.weight));
    double vectors = (double)(role == ROLE_LHS ? call->shape.n : call->shape.m);
    if (user && origin->uses == 0 && call->detail.links[role] != LINK_LIKELY &&
        is_general_product(site.routine) && fits(origin, call, role)) {
        origin->user = user;
        user->parts[role] = origin;
    }
    origin->uses += times;
    origin->vectors += is_general_product(site.routine) ? times * vectors : INFINITY;
}

void results_add(Results *results, ResultSite site, const CallRecord *call, bool is_claimed) {
    const CallDetail *detail = &call->detail;
    bool waits = detail->is_followed || detail->links[ROLE_LHS] || detail->links[ROLE_RHS];
    if (waits && !results->ring) {
        results->ring = allocate(WAITING_RESULTS, sizeof(FollowedResult));
    }
    if (waits && results->end - results->first == WAITING_RESULTS) {
        retire_oldest(results);
    }
    FollowedResult *result = NULL;
    if (waits) {
        result = &results->ring[results->end % WAITING_RESULTS];
        *result = (FollowedResult){.site = site, .call = *call, .is_claimed = is_claimed};
    }
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        FollowedResult *origin = find_origin(results, call, role);
        if (origin) {
            use(origin, site, call, role, result);
        }
    }
    results->end += waits;
}

void results_finish(Results *results) {
    while (results->first < results->end) {
        retire_oldest(results);
    }
    free(results->ring);
    *results = (Results){0};
}
