#include "miner/analysis/reuse/estimate.h"

#include <math.h>

static void count_burst(BurstCount *bursts, uint64_t burst) {
    bursts->count += bursts->count == 0 || bursts->latest != burst;
    bursts->latest = burst;
}

void estimate_count(Estimator *estimator, const CountRecord *calls) {
    /* Invalid and empty calls are never repeats, so they are no part of the population. */
    if (calls->flops > 0) {
        estimator->thinned.calls += calls->calls;
        estimator->thinned.flops += calls->flops;
        estimator->thinned.ns += calls->ns;
    }
}

static void add_wastes(WasteTally *wastes, const CallRecord *call, const Outcome *outcome,
                       double weight) {
    for (WasteKind kind = 0; kind < WASTE_KIND_COUNT; kind++) {
        double share = outcome->wasted_shares[kind];
        if (share > 0) {
            wastes[kind].calls += weight;
            wastes[kind].flops += weight * share * (double)call->flops;
            wastes[kind].ns += weight * share * (double)call->ns;
        }
    }
}

static void add_sampled(Estimator *estimator, const CallRecord *call, Outcome outcome) {
    double weight = (double)call->weight;
    double flops = weight * (double)call->flops;
    estimate_count(estimator, &(CountRecord){call->shape, 1, call->flops, call->ns});
    estimator->sampled.calls += weight;
    estimator->sampled.flops += flops;
    estimator->sampled.repeats += outcome.repeat ? weight : 0;
    estimator->sampled.repeat_flops += outcome.repeat ? flops : 0;
    estimator->sampled.matches += outcome.match ? weight : 0;
    estimator->sampled.unweighted_flops += (double)call->flops;
    add_wastes(estimator->sampled.wastes, call, &outcome, weight);
    count_burst(&estimator->sampled.bursts, call->burst);
}

static void add_delta(Estimator *estimator, const CallRecord *call, Tally *tally) {
    double share = delta_share(call);
    if (call->delta_weight == 0 && call->weight == 0) {
        estimator->examined_flops += call->flops;
        tally->deltas[call->delta].flops += share * (double)call->flops;
        tally->reusable_ns += share * (double)call->ns;
        return;
    }
    double flops = (double)call->delta_weight * (double)call->flops;
    estimator->delta_sampled.flops += flops;
    estimator->delta_sampled.reused_flops[call->delta] += share * flops;
    count_burst(&estimator->delta_sampled.bursts, call->burst);
}

void estimate_call(Estimator *estimator, const CallRecord *call, Outcome outcome, Tally *tally) {
    if (call->weight > 0) {
        add_sampled(estimator, call, outcome);
    } else {
        tally->matches += outcome.match;
        add_wastes(tally->wastes, call, &outcome, 1);
        if (outcome.repeat) {
            tally->repeats++;
            tally->repeat_flops += (double)call->flops;
            tally->reusable_ns += (double)call->ns;
        }
    }
    if (!outcome.repeat && call->delta != DELTA_UNEXAMINED) {
        add_delta(estimator, call, tally);
    }
}

/* Two standard errors, as if all the calls of a burst went the same way. */
static double add_error(Tally *tally, double rate, BurstCount bursts, double population) {
    double margin = 2 * sqrt(fmax(0, rate * (1 - rate)) / (double)bursts.count);
    tally->error_below += fmin(margin, rate) * population;
    return margin;
}

static void extrapolate_repeats(const Estimator *estimator, Tally *tally) {
    double population = (double)estimator->thinned.flops;
    if (estimator->sampled.flops == 0 || population == 0) {
        tally->error_above += population;
        return;
    }
    double calls = (double)estimator->thinned.calls / estimator->sampled.calls;
    double rate = estimator->sampled.repeat_flops / estimator->sampled.flops;
    tally->repeats += calls * estimator->sampled.repeats;
    tally->matches += calls * estimator->sampled.matches;
    tally->repeat_flops += rate * population;
    tally->reusable_ns += rate * (double)estimator->thinned.ns;
    for (WasteKind kind = 0; kind < WASTE_KIND_COUNT; kind++) {
        const WasteTally *seen = &estimator->sampled.wastes[kind];
        double share = seen->flops / estimator->sampled.flops;
        tally->wastes[kind].calls += calls * seen->calls;
        tally->wastes[kind].flops += share * population;
        tally->wastes[kind].ns += share * (double)estimator->thinned.ns;
    }
    double margin = add_error(tally, rate, estimator->sampled.bursts, population);
    /* A repeat shows only if its original was sampled too, so each may stand for unseen ones. */
    double unseen = rate * (population / estimator->sampled.unweighted_flops - 1);
    tally->error_above += fmin(margin + unseen, 1 - rate) * population;
}

static void extrapolate_deltas(const Estimator *estimator, Tally *tally) {
    double population =
        (double)tally->flops - tally->repeat_flops - (double)estimator->examined_flops;
    if (estimator->delta_sampled.flops == 0 || population <= 0) {
        return;
    }
    double total_rate = 0;
    for (DeltaKind kind = DELTA_ROWS; kind < DELTA_KIND_COUNT; kind++) {
        double rate = estimator->delta_sampled.reused_flops[kind] / estimator->delta_sampled.flops;
        tally->deltas[kind].flops += rate * population;
        total_rate += rate;
    }
    tally->reusable_ns += total_rate * population / (double)tally->flops * (double)tally->ns;
    double margin = add_error(tally, total_rate, estimator->delta_sampled.bursts, population);
    tally->error_above += fmin(margin, 1 - total_rate) * population;
}

void estimate_finish(const Estimator *estimator, Tally *tally) {
    extrapolate_repeats(estimator, tally);
    extrapolate_deltas(estimator, tally);
    double rest = fmax(0, (double)tally->flops - tally_reusable_flops(tally));
    tally->error_above = fmin(tally->error_above, rest);
}
