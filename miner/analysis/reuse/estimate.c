#include "miner/analysis/reuse/estimate.h"

#include "miner/analysis/reuse/products.h"
#include "miner/base/memory.h"

#include <math.h>

static const double MOST_IGNORED = 0.01;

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

/* A sample's waste, for a population `scale` times as large that takes this long for a FLOP. */
static void add_scaled(WasteTally *waste, const WasteTally *seen, double scale,
                       double ns_per_flop) {
    waste->calls += scale * seen->calls;
    waste->flops += scale * seen->flops;
    waste->ns += scale * seen->ns * ns_per_flop;
}

static void add_sample(DeltaSample *sum, const DeltaSample *sample, double scale) {
    sum->flops += scale * sample->flops;
    for (DeltaKind kind = 0; kind < DELTA_KIND_COUNT; kind++) {
        sum->reused_flops[kind] += scale * sample->reused_flops[kind];
    }
    add_scaled(&sum->copies, &sample->copies, scale, 1);
}

/* `cost` is the call's time, or in a sample its FLOPs. */
static void add_waste(WasteTally *waste, const CallRecord *call, double share, double weight,
                      uint64_t cost) {
    if (share > 0) {
        waste->calls += weight;
        waste->flops += weight * share * (double)call->flops;
        waste->ns += weight * share * (double)cost;
    }
}

static void add_from_burst(Estimator *estimator, const CallRecord *call, Outcome outcome) {
    double weight = (double)call->weight;
    double flops = weight * (double)call->flops;
    /* Repeats that show only thanks to a draw are left to the draws. */
    bool repeat = outcome.occurrences > 0;
    estimator->sampled.calls += weight;
    estimator->sampled.flops += flops;
    estimator->sampled.repeats += repeat ? weight : 0;
    estimator->sampled.repeat_flops += repeat ? flops : 0;
    estimator->sampled.frequent_calls += outcome.occurrences == FREQUENT ? weight : 0;
    estimator->sampled.frequent_flops += outcome.occurrences == FREQUENT ? flops : 0;
    estimator->sampled.matches += outcome.match && outcome.repeat == repeat ? weight : 0;
    count_burst(&estimator->sampled.bursts, call->burst);
}

static void add_drawn(Estimator *estimator, const CallRecord *call, bool repeat) {
    double weight = (double)call->drawn;
    double flops = weight * (double)call->flops;
    MapEntry *product = map_entry(&estimator->drawn.flops_by_product, call->product);
    estimator->drawn.calls += weight;
    estimator->drawn.flops += flops;
    estimator->drawn.repeats += repeat ? weight : 0;
    estimator->drawn.repeat_flops += repeat ? flops : 0;
    estimator->drawn.squares += flops * (2 * product->real + flops);
    product->real += flops;
}

static void add_delta(Estimator *estimator, const CallRecord *call, double copied, Tally *tally) {
    double share = delta_share(call);
    if (call->delta_weight == 0 && call->weight == 0) {
        estimator->examined_flops += call->flops;
        tally->deltas[call->delta].flops += share * (double)call->flops;
        tally->reusable_ns += share * (double)call->ns;
        add_waste(&tally->wastes[KIND_DUPLICATE_ROWS], call, copied, 1, call->ns);
        return;
    }
    DeltaSample *latest = &estimator->delta_sampled.latest;
    if (estimator->delta_sampled.flops_since > 0 || estimator->delta_sampled.bursts == 0) {
        add_sample(&estimator->delta_sampled.earlier, latest, 1);
        *latest = (DeltaSample){0};
        estimator->delta_sampled.bursts++;
        estimator->delta_sampled.flops_since = 0;
    }
    double flops = (double)call->delta_weight * (double)call->flops;
    latest->flops += flops;
    latest->reused_flops[call->delta] += share * flops;
    add_waste(&latest->copies, call, copied, (double)call->delta_weight, call->flops);
}

static void add_certain(const CallRecord *call, Outcome outcome, Tally *tally) {
    tally->matches += outcome.match;
    if (outcome.repeat) {
        tally->repeats++;
        tally->repeat_flops += (double)call->flops;
        tally->reusable_ns += (double)call->ns;
    }
}

void estimate_waste(Estimator *estimator, const CallRecord *call, Claim claim, Tally *tally) {
    if (claim.flops_share <= 0 || is_only_drawn(call)) {
        return;
    }
    bool is_sampled = call->weight > 0;
    WasteTally *waste = &(is_sampled ? estimator->sampled.wastes : tally->wastes)[claim.kind];
    double weight = is_sampled ? (double)call->weight : 1;
    waste->calls += weight;
    waste->flops += weight * claim.flops_share * (double)call->flops;
    waste->ns += weight * fmax(0, claim.time_share) * (double)(is_sampled ? call->flops : call->ns);
}

void estimate_call(Estimator *estimator, const CallRecord *call, Outcome outcome, Tally *tally) {
    double refactoring = outcome.same_matrix;
    estimate_waste(estimator, call, (Claim){KIND_SAME_MATRIX, refactoring, refactoring}, tally);
    if (call->weight == 0) {
        add_certain(call, outcome, tally);
    } else {
        add_thinned(estimator, &(CountRecord){call->shape, 1, call->flops, call->ns});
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
        add_delta(estimator, call, outcome.duplicate_rows, tally);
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

/* Shares of the thinned calls, or of their FLOPs. */
typedef struct {
    double calls, flops;
    double margin;
    double unknown;
} Repeats;

static Repeats repeats_by_bursts(const Estimator *estimator) {
    double rate = estimator->sampled.repeat_flops / estimator->sampled.flops;
    /* As if all the calls of a burst went the same way. */
    return (Repeats){estimator->sampled.repeats / estimator->sampled.calls, rate,
                     margin_of(rate, (double)estimator->sampled.bursts.count), 1 - rate};
}

static Repeats repeats_by_content(const Estimator *estimator) {
    double frequent = estimator->sampled.frequent_flops / estimator->sampled.flops;
    double frequent_calls = estimator->sampled.frequent_calls / estimator->sampled.calls;
    double frequent_margin = margin_of(frequent, (double)estimator->sampled.bursts.count);
    double rest = 1 - frequent;
    double samples = estimator->drawn.flops * estimator->drawn.flops / estimator->drawn.squares;
    double rate = estimator->drawn.repeat_flops / estimator->drawn.flops;
    /* Calls that share one probe are drawn all or not at all. If the draws add up to too little,
     * such calls were missed, and the draws do not speak for them. */
    double drawn = estimator->drawn.flops / (double)estimator->thinned.flops;
    double covered = drawn * (1 + 3 / sqrt(samples)) + frequent_margin >= rest ? rest : drawn;
    double covered_calls = rest > 0 ? (1 - frequent_calls) * covered / rest : 0;
    return (Repeats){frequent_calls +
                         covered_calls * estimator->drawn.repeats / estimator->drawn.calls,
                     frequent + covered * rate,
                     hypot(covered * margin_of(rate, samples), (1 - rate) * frequent_margin),
                     /* The rule of three: so much may be there although no draw shows it. */
                     rest - covered + covered * (1 - rate) * fmin(1, 3 / samples)};
}

static void extrapolate_repeats(const Estimator *estimator, Tally *tally) {
    double population = (double)estimator->thinned.flops;
    if (estimator->sampled.flops == 0 || population == 0) {
        tally->error_above += population;
        return;
    }
    Repeats near = repeats_by_bursts(estimator);
    Repeats all = estimator->drawn.flops > 0 ? repeats_by_content(estimator) : near;
    /* Bursts do not depend on the values, so their figure stands unless the draws show more. */
    if (all.flops - near.flops <= fmin(all.margin, MOST_IGNORED)) {
        all = (Repeats){near.calls, near.flops, near.margin, all.unknown};
    }
    double calls = (double)estimator->thinned.calls;
    double ns = (double)estimator->thinned.ns;
    tally->repeats += calls * all.calls;
    tally->matches += calls * fmin(1, estimator->sampled.matches / estimator->sampled.calls +
                                          all.calls - near.calls);
    tally->repeat_flops += all.flops * population;
    tally->distant_flops += (all.flops - near.flops) * population;
    tally->unknown_flops += all.unknown * population;
    tally->reusable_ns += all.flops * ns;
    add_margin(tally, all.flops, all.margin, population);
    /* Some of what the bursts took for new was a distant repeat. */
    double still_new = near.flops < 1 ? (1 - all.flops) / (1 - near.flops) : 0;
    for (KindId kind = 0; kind < KIND_COUNT; kind++) {
        add_scaled(&tally->wastes[kind], &estimator->sampled.wastes[kind],
                   still_new * population / estimator->sampled.flops, ns / population);
    }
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

static void extrapolate_deltas(const Estimator *estimator, Tally *tally) {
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
    tally->reusable_ns += total_rate * population / (double)tally->flops * (double)tally->ns;
    double margin = margin_of(total_rate, (double)estimator->delta_sampled.bursts);
    add_margin(tally, total_rate, margin, population);
    /* The reuse may also have ended right after the latest burst. */
    double unseen = fmin(population, (double)estimator->delta_sampled.flops_since) * total_rate;
    tally->error_below += fmax(0, unseen - margin * population);
    add_scaled(&tally->wastes[KIND_DUPLICATE_ROWS], &sample.copies, population / sample.flops,
               (double)tally->ns / (double)tally->flops);
}

void estimate_finish(const Estimator *estimator, Tally *tally) {
    extrapolate_repeats(estimator, tally);
    extrapolate_deltas(estimator, tally);
    double rest = fmax(0, (double)tally->flops - tally_reusable_flops(tally));
    tally->error_above = fmin(tally->error_above, rest);
    tally->unknown_flops = fmin(tally->unknown_flops, rest - tally->error_above);
}

void estimate_free(Estimator *estimator) {
    map_free(&estimator->drawn.flops_by_product);
}
