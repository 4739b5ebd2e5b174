#include "shim/cache/line_probes.h"

#include "core/base/mix.h"
#include "core/cache/payoff.h"
#include "core/content/probe.h"
#include "shim/cache/gemm_line.h"
#include "shim/cache/last_seen.h"
#include "shim/host/settings.h"

enum {
    PROBED_RUN = 3,
    SAMPLED = 16,
};

/* The lines with the lowest probes, which are the same ones in every call that has them. */
typedef struct {
    uint64_t sum; /* of the probes of all lines */
    size_t count;
    uint64_t probes[SAMPLED]; /* rising */
    uint64_t copies[SAMPLED];
} LineSample;

/* 0 where it meets only zeros. */
static uint64_t probe_line(GemmLine line) {
    uint64_t probe = 0;
    const uint64_t starts[] = {line.length / 8, line.length - line.length / 3};
    for (size_t run = 0; run < 2; run++) {
        for (uint64_t i = starts[run]; i < starts[run] + PROBED_RUN && i < line.length; i++) {
            const char *element = line.start + (int64_t)i * line.step;
            uint32_t word; /* a float, or the half of a double that is seldom zero */
            memcpy(&word, element + scalar_size(line.precision) - sizeof word, sizeof word);
            probe = (probe ^ (word << 1 == 0 ? 0 : word)) * 0x9e3779b97f4a7c15U + (probe >> 32);
        }
    }
    return probe ? scramble(probe) : 0;
}

static void sample_add(LineSample *sample, uint64_t probe) {
    size_t at = sample->count;
    while (at > 0 && sample->probes[at - 1] > probe) {
        at--;
    }
    if (at > 0 && sample->probes[at - 1] == probe) {
        sample->copies[at - 1]++;
    } else if (at < SAMPLED) {
        sample->count += sample->count < SAMPLED;
        for (size_t i = sample->count - 1; i > at; i--) {
            sample->probes[i] = sample->probes[i - 1];
            sample->copies[i] = sample->copies[i - 1];
        }
        sample->probes[at] = probe;
        sample->copies[at] = 1;
    }
}

/* It stays empty where a line takes too little time to be probed. */
static LineSample sample_lines(const Call *call, Role role, uint64_t expected_ns) {
    uint64_t count = count_lines(call, role);
    LineSample sample = {0};
    bool is_probed = settings.cache.serves_all || pays_to_probe_lines(expected_ns, count);
    for (uint64_t i = 0; is_probed && i < count; i++) {
        uint64_t probe = probe_line(line_at(&call->operands[role], role, i));
        sample.sum += probe;
        /* Symmetry leaves zeros in the same places of lines that differ. */
        if (probe != 0 || settings.cache.serves_all) {
            sample_add(&sample, probe);
        }
    }
    return sample;
}

/* Returns the time that the products of one factor's old and equal lines seem to take. */
static uint64_t survey_side(const Call *call, const LineSample samples[FACTOR_COUNT],
                            uint64_t expected_ns, WayPlan *plan) {
    Role fixed = other_factor(plan->variant);
    const LineSample *sample = &samples[plan->variant];
    uint64_t fixed_probe = probe_factor(&call->operands[fixed]) + samples[fixed].sum + fixed;
    plan->probe = mix(fixed_probe, sample->probes[0]);
    uint64_t lines = 0;
    uint64_t fresh = 0;
    for (size_t i = 0; i < sample->count; i++) {
        uint64_t distance = last_seen_note(mix(fixed_probe, sample->probes[i]));
        lines += sample->copies[i];
        fresh += distance == 0;
        plan->distance = distance > plan->distance ? distance : plan->distance;
    }
    return (uint64_t)((__uint128_t)expected_ns * (lines - fresh) / nonzero(lines));
}

bool probe_lines(const Call *call, uint64_t expected_ns, Role preferred, WayPlan *plan) {
    const LineSample samples[] = {sample_lines(call, ROLE_LHS, expected_ns),
                                  sample_lines(call, ROLE_RHS, expected_ns)};
    bool is_surveyed = false;
    const Role sides[] = {preferred, other_factor(preferred)};
    for (size_t i = 0; i < FACTOR_COUNT; i++) {
        if (samples[sides[i]].count > 0) {
            WayPlan side = {.account = plan->account, .variant = (uint8_t)sides[i]};
            side.payoff.saved_ns = survey_side(call, samples, expected_ns, &side);
            *plan = !is_surveyed || side.payoff.saved_ns > plan->payoff.saved_ns ? side : *plan;
            is_surveyed = true;
        }
    }
    return is_surveyed;
}
