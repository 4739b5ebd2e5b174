#include "miner/analysis/pass/reuse.h"

#include "core/base/mix.h"
#include "miner/analysis/flow/single.h"
#include "miner/analysis/flow/unread.h"
#include "miner/base/memory.h"

#include <math.h>

static const double CACHE_HIT_TARGET = 0.95;

static uint64_t bytes_of(const Site *site, uint64_t rows, uint64_t columns) {
    return rows * columns * element_size(site->routine.precision);
}

static uint64_t result_bytes(const Site *site, const CallRecord *call) {
    return call->detail.result_bytes ? call->detail.result_bytes
                                     : bytes_of(site, call->shape.m, call->shape.n);
}

static void note_own_repeat(Stream *stream, uint32_t position) {
    CacheSize distance = recency_distance(&stream->recency, position);
    recency_remove(&stream->recency, position);
    cache_curve_add(&stream->site->cache, distance);
    stream->site->tally.adjacent_repeats += distance.results == 1;
}

/* The cache that would have answered it is the other site's. */
static void note_foreign_repeat(Site *site, const Stream *origin, uint32_t position) {
    cache_curve_add(&site->cache, recency_distance(&origin->recency, position));
    site->tally.foreign_repeats++;
    site_add_source(site, origin->site, 1);
}

static bool has_just_computed(const Stream *origin, uint32_t position, const Stream *stream) {
    return position + 1 == origin->recency.count && origin->latest_call > stream->latest_call;
}

/* Each site has an LRU list of its own. A product that two sites keep returning to has a second
 * entry for the second site; one that is merely computed twice in a row needs none. */
static bool find_repeat(Stream *stream, const CallRecord *call, unsigned *occurrences) {
    ProcessHistory *process = stream->process;
    Products *products = &process->products;
    bool is_new;
    uint32_t number = products_intern(products, call->product, &is_new);
    bool is_new_here = is_new;
    Product first = products->items[number];
    *occurrences = first.occurrences;
    products->items[number].occurrences += first.occurrences < FREQUENT && !is_only_drawn(call);
    if (!is_new && first.stream != stream->number) {
        const Stream *origin = process->streams[first.stream];
        if (call->product != stream->previous_product &&
            has_just_computed(origin, first.position, stream)) {
            note_foreign_repeat(stream->site, origin, first.position);
            return true;
        }
        number = products_intern(products, mix(call->product, stream->number), &is_new_here);
        if (is_new_here) {
            note_foreign_repeat(stream->site, origin, first.position);
        }
    }
    if (!is_new_here) {
        note_own_repeat(stream, products->items[number].position);
    }
    products->items[number].stream = stream->number;
    recency_push(&stream->recency, products, number, result_bytes(stream->site, call));
    return !is_new;
}

static void note_delta(const Stream *stream, const CallRecord *call) {
    DeltaTally *delta = &stream->site->tally.deltas[call->delta];
    uint64_t extent = delta_extent(call->delta, call->shape);
    uint64_t previous = delta_extent(call->delta, stream->previous_shape);
    delta->calls++;
    delta->reused += call->reused;
    delta->extent += extent;
    delta->grew += extent > previous;
    delta->shrank += extent < previous;
}

/* A cache has to hash the factors that vary, and copy the result. */
static uint64_t lookup_bytes(const Stream *stream, const CallRecord *call) {
    const uint64_t *digests = call->factors->digests;
    Shape shape = call->shape;
    bool lhs_varies = digests[ROLE_LHS] != stream->previous_digests[ROLE_LHS];
    bool rhs_varies = digests[ROLE_RHS] != stream->previous_digests[ROLE_RHS] &&
                      digests[ROLE_RHS] != digests[ROLE_LHS];
    return result_bytes(stream->site, call) +
           (lhs_varies ? bytes_of(stream->site, shape.m, shape.k) : 0) +
           (rhs_varies ? bytes_of(stream->site, shape.k, shape.n) : 0);
}

/* Notes the call's factorization. For a solve whose matrix was factored before, gives the share of
 * its FLOPs that goes into factoring it again. */
static double refactoring_share(ProcessHistory *process, const CallRecord *call) {
    const CallDetail *detail = &call->detail;
    bool is_known = detail->factorization &&
                    map_entry(&process->factorizations, detail->factorization)->number++ > 0;
    return is_known && call->shape.n > 0 ? (double)detail->factoring_flops / (double)call->flops
                                         : 0;
}

/* A product that repeats makes no repeated call if it is added to other values. */
static bool has_new_addend(ProcessHistory *process, const CallRecord *call) {
    uint64_t addend = call->detail.addend;
    return addend &&
           map_entry(&process->additions, nonzero(mix(call->product, addend)))->number++ == 0;
}

/* The share of a call's FLOPs that goes into copies of its new rows, or else columns. */
static double copied_share(const CallRecord *call) {
    static const DeltaKind kinds[FACTOR_COUNT] = {DELTA_ROWS, DELTA_COLUMNS};
    double best = 0;
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        if (call->copies[role] > 0) {
            double share =
                (double)call->copies[role] / (double)delta_extent(kinds[role], call->shape);
            best = fmax(best, call->delta == kinds[role] ? share : share * (1 - delta_share(call)));
        }
    }
    return best;
}

/* For the share of the call that reuse has left. Returns the share that it takes. */
static double add_rewrite(Site *site, const CallRecord *call, Claim claim, double left) {
    if (claim.flops_share == 0) {
        return 0;
    }
    claim.flops_share *= left;
    claim.time_share *= kind_removes_product(claim.kind) ? 1 : left;
    estimate_waste(&site->estimator, call, claim, &site->tally);
    site->tally.special_calls[call->detail.special_role] += call->detail.special != 0;
    if (claim.kind == KIND_TRANSPOSED && call->transposed_site) {
        note_partner(&site->tally, claim.kind, call->transposed_site);
    }
    site->tally.witnessed_calls += call->witnessed && claim.kind != KIND_BATCH;
    return claim.flops_share;
}

void reuse_add_call(Stream *stream, const CallRecord *call, Across *across, double tolerance) {
    Site *site = stream->site;
    Tally *tally = &site->tally;
    Outcome outcome = {0};
    outcome.repeat = !call->inexact && find_repeat(stream, call, &outcome.occurrences);
    outcome.match = outcome.repeat || (has_samples(call) &&
                                       near_match_or_add(&stream->near, call->factors, tolerance));
    /* What LAPACK does inside is no one's to rewrite. */
    bool may_rewrite = !outcome.repeat && !stack_is_inside_lapack(&site->stack);
    Claim rewrite = may_rewrite ? claim_of_call(site->routine, call) : (Claim){0};
    double kept = 1; /* the share that some finding claims */
    if (!outcome.repeat) {
        outcome.same_matrix = refactoring_share(stream->process, call);
        outcome.is_needless = kind_removes_product(rewrite.kind);
        outcome.duplicate_rows =
            claim_of_copies(site->routine, call, outcome.is_needless ? 0 : copied_share(call));
        kept = delta_share(call) + outcome.same_matrix + outcome.duplicate_rows.flops_share;
        kept += add_rewrite(site, call, rewrite, 1 - kept);
        across_add_call(across, &stream->process->member, tally, call, 1 - kept);
    }
    results_add(&stream->process->results,
                (ResultSite){&site->stack, site->routine, &site->estimator, tally}, call,
                kept > 0 || !may_rewrite);
    bool is_new = !outcome.repeat && call->weight == 0;
    tally->changing_calls += is_new && stream->was_new;
    stream->was_new = is_new;
    tally->matrices += call->detail.factorization &&
                       call->factors->digests[ROLE_LHS] != stream->previous_digests[ROLE_LHS];
    tally->seen_repeats += outcome.repeat;
    tally->added_repeats += has_new_addend(stream->process, call) && outcome.repeat;
    tally->uncached_calls += call->detail.is_beyond_cache;
    stream->latest_call = ++stream->process->calls;
    outcome.match &= stream->calls > 0;
    estimate_call(&site->estimator, call, outcome, tally);
    if (has_samples(call)) {
        drift_add(&stream->drift, call, tally->drifts);
    }
    if (!outcome.repeat && call->reused > 0) {
        note_delta(stream, call);
    }
    double share = outcome.repeat ? 1 : delta_share(call);
    timeline_add(&site->timeline, call->weight ? call->weight : 1,
                 (TimelineStep){(double)call->flops, share * (double)call->flops});
    tally->witnessed_calls += call->witnessed && share > 0;
    tally->lookup_bytes += lookup_bytes(stream, call);
    stream->previous_product = call->product;
    stream->previous_shape = call->shape;
    memcpy(stream->previous_digests, call->factors->digests, sizeof stream->previous_digests);
}

void reuse_finish(Site *site) {
    estimate_finish(&site->estimator, &site->tally);
    reading_finish(&site->tally);
    cache_curve_finish(&site->cache);
    const Tally *tally = &site->tally;
    /* Distances were measured among the sampled products, each of which stands for many. */
    if (site->cache.count > 0 &&
        tally->distant_flops > (1 - CACHE_HIT_TARGET) * tally->repeat_flops) {
        double seen = (double)site->cache.points[site->cache.count - 1].size.results;
        double distinct = (double)tally_working_calls(tally) - tally->repeats;
        double odds = (double)site->estimator.drawn.longest_odds;
        cache_curve_scale(&site->cache, fmax(1, fmin(odds, distinct / fmax(1, seen))));
    }
    const CachePoint *enough = cache_curve_reaching(&site->cache, CACHE_HIT_TARGET);
    if (enough && enough->size.bytes > site->tally.cache_bytes) {
        site->tally.cache_bytes = enough->size.bytes;
        site->tally.cache_results = enough->size.results;
    }
}
