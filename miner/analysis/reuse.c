#include "miner/analysis/reuse.h"

static const double CACHE_HIT_TARGET = 0.95;

static uint64_t bytes_of(const Site *site, uint64_t rows, uint64_t columns) {
    return rows * columns * element_size(site->routine.precision);
}

static void vote_for_source(Site *site, const Site *source) {
    if (site->source_lead == 0) {
        site->source = source;
    }
    if (site->source == source) {
        site->source_lead++;
    } else {
        site->source_lead--;
    }
}

static void note_repeat(Stream *stream, const Product *product) {
    Site *site = stream->site;
    Stream *holder = stream->process->streams[product->holder];
    const Stream *origin = stream->process->streams[product->origin];
    CacheSize distance = recency_remove(&holder->recency, product->position);
    cache_curve_add(&site->cache, distance);
    site->tally.seen_repeats++;
    if (holder != stream && origin != stream) {
        site->tally.foreign_repeats++;
        vote_for_source(site, origin->site);
    } else if (holder == stream && distance.results == 1) {
        site->tally.adjacent_repeats++;
    }
}

/* A result counts against the cache of the site that used it last. */
static bool find_repeat(Stream *stream, const CallRecord *call) {
    Products *products = &stream->process->products;
    bool added;
    uint32_t number = products_intern(products, call->product, &added);
    Product *product = &products->items[number];
    if (added) {
        product->origin = stream->number;
    } else {
        note_repeat(stream, product);
    }
    product->holder = stream->number;
    recency_push(&stream->recency, products, number,
                 bytes_of(stream->site, call->shape.m, call->shape.n));
    return !added;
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
    return bytes_of(stream->site, shape.m, shape.n + (lhs_varies ? shape.k : 0)) +
           (rhs_varies ? bytes_of(stream->site, shape.k, shape.n) : 0);
}

void reuse_add_call(Stream *stream, const CallRecord *call, double tolerance) {
    Site *site = stream->site;
    Tally *tally = &site->tally;
    Outcome outcome = {.repeat = !call->inexact && find_repeat(stream, call)};
    outcome.match = outcome.repeat || near_match_or_add(&stream->near, call->factors, tolerance);
    outcome.match &= stream->calls > 0;
    estimate_call(&site->estimator, call, outcome, tally);
    drift_add(&stream->drift, call, tally->drifts);
    if (!outcome.repeat && call->reused > 0) {
        note_delta(stream, call);
    }
    double share = outcome.repeat ? 1 : delta_share(call);
    timeline_add(&site->timeline, call->weight ? call->weight : 1,
                 (TimelineStep){(double)call->flops, share * (double)call->flops});
    tally->witnessed_calls += call->witnessed && share > 0;
    tally->lookup_bytes += lookup_bytes(stream, call);
    stream->previous_shape = call->shape;
    memcpy(stream->previous_digests, call->factors->digests, sizeof stream->previous_digests);
}

void reuse_finish(Site *site) {
    estimate_finish(&site->estimator, &site->tally);
    cache_curve_finish(&site->cache);
    const CachePoint *enough = cache_curve_reaching(&site->cache, CACHE_HIT_TARGET);
    if (enough && enough->size.bytes > site->tally.cache_bytes) {
        site->tally.cache_bytes = enough->size.bytes;
        site->tally.cache_results = enough->size.results;
    }
}
