#include "miner/analysis/reuse/estimate.h"

#include "core/base/mix.h"
#include "miner/analysis/reuse/products.h"
#include "miner/base/memory.h"

#include <math.h>

static void count_burst(BurstCount *bursts, uint64_t burst) {
    bursts->count += bursts->count == 0 || bursts->latest != burst;
    bursts->latest = burst;
}

static void add_thinned(Estimator *estimator, const CountRecord *calls) {
    /* Invalid and empty calls are never repeats, so they are no part of the population. */
    if (calls->flops > 0) {
        count_record_add(&estimator->thinned, calls);
    }
}

void estimate_count(Estimator *estimator, const CountRecord *calls) {
    add_thinned(estimator, calls);
    estimator->delta_sampled.flops_since += calls->flops;
}

static double part_of(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

static double quickest_ns(Estimator *estimator, const CallRecord *call) {
    float *least = &estimator->least_ns_per_flop[__builtin_clzll(call->flops | 1)];
    float own = (float)part_of((double)call->ns, (double)call->flops);
    *least = *least > 0 && (*least < own || own == 0) ? *least : own;
    return *least * (double)call->flops;
}

static SampledWork work_of(Estimator *estimator, const CallRecord *call, uint64_t weight) {
    return (SampledWork){(double)weight, (double)weight * (double)call->flops,
                         (double)weight * quickest_ns(estimator, call)};
}

static void add_work(SampledWork *sum, SampledWork work, double times) {
    sum->calls += times * work.calls;
    sum->flops += times * work.flops;
    sum->ns += times * work.ns;
}

static SampledWork shares_of(SampledWork part, SampledWork whole) {
    return (SampledWork){part_of(part.calls, whole.calls), part_of(part.flops, whole.flops),
                         part_of(part.ns, whole.ns)};
}

/* A sample's waste, for a population that is so many times as large, and as long. */
static void add_scaled(WasteTally *waste, const WasteTally *seen, double scale, double time_scale) {
    waste->calls += scale * seen->calls;
    waste->flops += scale * seen->flops;
    waste->ns += time_scale * seen->ns;
}

static void add_sample(DeltaSample *sum, const DeltaSample *sample, double scale) {
    sum->flops += scale * sample->flops;
    sum->ns += scale * sample->ns;
    sum->reused_ns += scale * sample->reused_ns;
    for (DeltaKind kind = 0; kind < DELTA_KIND_COUNT; kind++) {
        sum->reused_flops[kind] += scale * sample->reused_flops[kind];
    }
    add_scaled(&sum->copies, &sample->copies, scale, scale);
}

static void add_waste(WasteTally *waste, SampledWork work, Claim claim) {
    if (claim.flops_share > 0) {
        waste->calls += work.calls;
        waste->flops += claim.flops_share * work.flops;
        waste->ns += fmax(0, claim.time_share) * work.ns;
    }
}

static SampledWork own_work(const CallRecord *call) {
    return (SampledWork){1, (double)call->flops, (double)call->ns};
}

/* A burst's first sight of a product stands for many new calls. If other bursts keep meeting that
 * product, all but one of those were repeats. */
static void follow_product(Estimator *estimator, const CallRecord *call, SampledWork work,
                           bool repeat) {
    enum { CONVINCING_BURSTS = 3 };
    Map *sightings = &estimator->sampled.sightings;
    uint64_t key = nonzero(mix(call->product, call->thread));
    if (call->detail.burst == 0 || (repeat && !map_find(sightings, key))) {
        return;
    }
    Sighting *sighting = map_item(sightings, key, sizeof *sighting);
    if (!repeat) {
        *sighting = (Sighting){0}; /* any earlier one was another process's */
        add_work(&sighting->all_but_one, work, 1 - 1 / work.calls);
    }
    if (call->detail.burst > sighting->bursts.latest) {
        count_burst(&sighting->bursts, call->detail.burst);
        add_work(&estimator->sampled.hidden_repeats, sighting->all_but_one,
                 sighting->bursts.count == CONVINCING_BURSTS);
    }
}

static void add_from_burst(Estimator *estimator, const CallRecord *call, Outcome outcome) {
    SampledWork work = work_of(estimator, call, call->weight);
    /* Repeats that show only thanks to a draw are left to the draws. */
    bool repeat = outcome.occurrences > 0;
    add_work(&estimator->sampled.all, work, 1);
    add_work(&estimator->sampled.repeats, work, repeat);
    add_work(&estimator->sampled.frequent, work, outcome.occurrences == FREQUENT);
    follow_product(estimator, call, work, repeat);
    if (has_samples(call)) {
        estimator->sampled.compared += work.calls;
        estimator->sampled.near_matches += outcome.match && !outcome.repeat ? work.calls : 0;
    }
    uint64_t bursts = estimator->sampled.bursts.count;
    /* Older traces show a burst only by its unbroken sequence. */
    count_burst(&estimator->sampled.bursts,
                call->detail.burst ? mix(call->thread, call->detail.burst) : call->burst);
    double earlier =
        estimator->sampled.bursts.count == bursts ? estimator->sampled.latest_flops : 0;
    estimator->sampled.squares += work.flops * (2 * earlier + work.flops);
    estimator->sampled.latest_flops = earlier + work.flops;
}

static void add_drawn(Estimator *estimator, const CallRecord *call, bool repeat) {
    SampledWork work = work_of(estimator, call, call->drawn);
    DrawnProduct *product = map_item(&estimator->drawn.products, call->product, sizeof *product);
    add_work(&estimator->drawn.all, work, 1);
    add_work(&estimator->drawn.repeats, work, repeat);
    product->flops += work.flops;
    product->repeat_flops += repeat ? work.flops : 0;
    estimator->drawn.longest_odds = larger(estimator->drawn.longest_odds, call->drawn);
}

static void add_delta(Estimator *estimator, const CallRecord *call, Outcome outcome, Tally *tally) {
    double share = delta_share(call);
    double time_share = outcome.is_needless ? 0 : share;
    if (call->delta_weight == 0 && call->weight == 0) {
        estimator->examined_flops += call->flops;
        estimator->examined_ns += call->ns;
        tally->deltas[call->delta].flops += share * (double)call->flops;
        tally->reusable_ns += time_share * (double)call->ns;
        add_waste(&tally->wastes[KIND_DUPLICATE_ROWS], own_work(call), outcome.duplicate_rows);
        return;
    }
    DeltaSample *latest = &estimator->delta_sampled.latest;
    if (estimator->delta_sampled.flops_since > 0 || estimator->delta_sampled.bursts == 0) {
        add_sample(&estimator->delta_sampled.earlier, latest, 1);
        *latest = (DeltaSample){0};
        estimator->delta_sampled.bursts++;
        estimator->delta_sampled.flops_since = 0;
    }
    SampledWork work = work_of(estimator, call, call->delta_weight);
    latest->flops += work.flops;
    latest->ns += work.ns;
    latest->reused_flops[call->delta] += share * work.flops;
    latest->reused_ns += time_share * work.ns;
    add_waste(&latest->copies, work, outcome.duplicate_rows);
}

static void add_certain(Estimator *estimator, const CallRecord *call, Outcome outcome,
                        Tally *tally) {
    quickest_ns(estimator, call);
    tally->matches += outcome.match;
    if (outcome.repeat) {
        tally->repeats++;
        tally->repeat_flops += (double)call->flops;
        tally->reusable_ns += (double)call->ns;
        estimator->repeat_ns += (double)call->ns;
    }
}

void estimate_waste(Estimator *estimator, const CallRecord *call, Claim claim, Tally *tally) {
    if (claim.flops_share <= 0 || is_only_drawn(call)) {
        return;
    }
    bool is_sampled = call->weight > 0;
    WasteTally *waste = &(is_sampled ? estimator->sampled.wastes : tally->wastes)[claim.kind];
    add_waste(waste, is_sampled ? work_of(estimator, call, call->weight) : own_work(call), claim);
}

void estimate_call(Estimator *estimator, const CallRecord *call, Outcome outcome, Tally *tally) {
    double refactoring = outcome.same_matrix;
    estimate_waste(estimator, call, (Claim){KIND_SAME_MATRIX, refactoring, refactoring}, tally);
    if (call->weight == 0) {
        add_certain(estimator, call, outcome, tally);
    } else {
        CountRecord count = count_of_call(call);
        add_thinned(estimator, &count);
        if (!is_only_drawn(call)) {
            add_from_burst(estimator, call, outcome);
        }
        if (call->drawn > 0 && outcome.occurrences < FREQUENT) {
            add_drawn(estimator, call, outcome.repeat);
        }
    }
    if (call->delta == DELTA_UNEXAMINED) {
        estimator->delta_sampled.flops_since += call->flops;
    } else if (!outcome.repeat) {
        add_delta(estimator, call, outcome, tally);
    }
}

/* Two standard errors of a rate, given so many independent looks. */
static double margin_of(double rate, double samples) {
    return 2 * sqrt(fmax(0, rate * (1 - rate)) / fmax(1, samples));
}

static void add_margin(Tally *tally, double rate, double margin, double population) {
    tally->error_below += fmin(margin, rate) * population;
    tally->error_above += fmin(margin, 1 - rate) * population;
}

/* Shares of the thinned calls; the last two are of their FLOPs. */
typedef struct {
    SampledWork share;
    double margin;
    double unknown;
} Repeats;

/* Bursts of unequal weight are worth fewer than they are. */
static double even_bursts(const Estimator *estimator) {
    return part_of(pow(estimator->sampled.all.flops, 2), estimator->sampled.squares);
}

static Repeats repeats_by_bursts(const Estimator *estimator) {
    SampledWork repeats = estimator->sampled.repeats;
    add_work(&repeats, estimator->sampled.hidden_repeats, 1);
    SampledWork share = shares_of(repeats, estimator->sampled.all);
    /* As if all the calls of a burst went the same way, and one more burst had found no repeat. */
    double bursts = even_bursts(estimator);
    return (Repeats){share, margin_of(fmin(share.flops, bursts / (bursts + 1)), bursts),
                     1 - share.flops};
}

/* Of repeats, in a sample that has so many times its due of calls, and only repeats too many. */
static double rate_without(double rate, double excess) {
    return fmax(0, 1 - (1 - rate) * excess);
}

static Repeats repeats_by_content(const Estimator *estimator) {
    SampledWork frequent = shares_of(estimator->sampled.frequent, estimator->sampled.all);
    SampledWork rate = shares_of(estimator->drawn.repeats, estimator->drawn.all);
    double frequent_margin = margin_of(frequent.flops, even_bursts(estimator));
    double rest = 1 - frequent.flops;
    double drawn_flops = estimator->drawn.all.flops;
    double squares = 0;
    double deviations = 0;
    for (MapEntry *entry = NULL; (entry = map_next(&estimator->drawn.products, entry));) {
        const DrawnProduct *product = entry->pointer;
        squares += pow(product->flops, 2);
        deviations += pow(product->repeat_flops - rate.flops * product->flops, 2);
    }
    double samples = drawn_flops * drawn_flops / squares;
    /* A product that comes often weighs much, and whether it is drawn is one piece of luck. */
    double margin = fmax(margin_of(rate.flops, samples), 2 * sqrt(deviations) / drawn_flops);
    /* Calls that share one probe are drawn all or not at all. If the draws add up to too little,
     * such calls were missed, and the draws do not speak for them. */
    double drawn = drawn_flops / (double)estimator->thinned.flops;
    double covered = drawn * (1 + 3 / sqrt(samples)) + frequent_margin >= rest ? rest : drawn;
    double reach = part_of(covered, rest);
    /* If they add up to too much, they hold repeats that the bursts have counted as frequent. */
    double excess = fmax(1, part_of(fmin(1, drawn), covered));
    rate = (SampledWork){rate_without(rate.calls, excess), rate_without(rate.flops, excess),
                         rate_without(rate.ns, excess)};
    return (Repeats){{frequent.calls + (1 - frequent.calls) * reach * rate.calls,
                      frequent.flops + covered * rate.flops,
                      frequent.ns + (1 - frequent.ns) * reach * rate.ns},
                     hypot(covered * margin, (1 - rate.flops) * frequent_margin),
                     /* The rule of three: so much may be there although no draw shows it. */
                     rest - covered + covered * (1 - rate.flops) * fmin(1, 3 / samples)};
}

/* Returns the time of the repeats that it adds. */
static double extrapolate_repeats(const Estimator *estimator, Tally *tally) {
    double population = (double)estimator->thinned.flops;
    SampledWork sample = estimator->sampled.all;
    if (sample.flops == 0 || population == 0) {
        tally->error_above += population;
        return 0;
    }
    Repeats near = repeats_by_bursts(estimator);
    Repeats all = estimator->drawn.all.flops > 0 ? repeats_by_content(estimator) : near;
    /* Bursts do not depend on the values, so their figure stands unless the draws show more. */
    double excess = all.share.flops - near.share.flops;
    if (excess <= all.margin) {
        all = (Repeats){near.share, near.margin, all.unknown + fmax(0, excess)};
    }
    double calls = (double)estimator->thinned.calls;
    double ns = (double)estimator->thinned.ns;
    tally->repeats += calls * all.share.calls;
    tally->matches += calls * fmin(1, all.share.calls + part_of(estimator->sampled.near_matches,
                                                                estimator->sampled.compared));
    tally->repeat_flops += all.share.flops * population;
    tally->distant_flops += (all.share.flops - near.share.flops) * population;
    tally->unknown_flops += all.unknown * population;
    tally->reusable_ns += all.share.ns * ns;
    add_margin(tally, all.share.flops, all.margin, population);
    /* Some of what the bursts took for new was a repeat. */
    double still_new =
        part_of(1 - all.share.flops, 1 - estimator->sampled.repeats.flops / sample.flops);
    for (KindId kind = 0; kind < KIND_COUNT; kind++) {
        add_scaled(&tally->wastes[kind], &estimator->sampled.wastes[kind],
                   still_new * population / sample.flops, still_new * part_of(ns, sample.ns));
    }
    return all.share.ns * ns;
}

/* The latest burst also speaks for the calls after it that no weight reaches: reuse may have ended
 * since the earlier ones. */
static DeltaSample delta_sample_of(const Estimator *estimator, double population) {
    DeltaSample sample = estimator->delta_sampled.earlier;
    const DeltaSample *latest = &estimator->delta_sampled.latest;
    double unreached = fmin((double)estimator->delta_sampled.flops_since,
                            fmax(0, population - sample.flops - latest->flops));
    if (latest->flops > 0) {
        add_sample(&sample, latest, 1 + unreached / latest->flops);
    }
    return sample;
}

static void extrapolate_deltas(const Estimator *estimator, double repeat_ns, Tally *tally) {
    double population =
        (double)tally->flops - tally->repeat_flops - (double)estimator->examined_flops;
    DeltaSample sample = delta_sample_of(estimator, population);
    if (sample.flops == 0 || population <= 0) {
        return;
    }
    double total_rate = 0;
    for (DeltaKind kind = DELTA_ROWS; kind < DELTA_KIND_COUNT; kind++) {
        double rate = sample.reused_flops[kind] / sample.flops;
        tally->deltas[kind].flops += rate * population;
        total_rate += rate;
    }
    double time_scale =
        part_of(fmax(0, (double)tally->ns - repeat_ns - (double)estimator->examined_ns), sample.ns);
    tally->reusable_ns += time_scale * sample.reused_ns;
    double margin = margin_of(total_rate, (double)estimator->delta_sampled.bursts);
    add_margin(tally, total_rate, margin, population);
    /* The reuse may also have ended right after the latest burst. */
    double unseen = fmin(population, (double)estimator->delta_sampled.flops_since) * total_rate;
    tally->error_below += fmax(0, unseen - margin * population);
    add_scaled(&tally->wastes[KIND_DUPLICATE_ROWS], &sample.copies, population / sample.flops,
               time_scale);
}

void estimate_finish(const Estimator *estimator, Tally *tally) {
    double repeat_ns = estimator->repeat_ns + extrapolate_repeats(estimator, tally);
    extrapolate_deltas(estimator, repeat_ns, tally);
    double rest = fmax(0, (double)tally->flops - tally_reusable_flops(tally));
    tally->error_above = fmin(tally->error_above, rest);
    tally->unknown_flops = fmin(tally->unknown_flops, rest - tally->error_above);
}

void estimate_free(Estimator *estimator) {
    map_free_with_pointers(&estimator->sampled.sightings);
    map_free_with_pointers(&estimator->drawn.products);
}
