#include "shim/cache/line_plan.h"

#include "core/base/mix.h"
#include "core/content/probe.h"
#include "shim/cache/keys.h"
#include "shim/cache/sightings.h"
#include "shim/host/settings.h"

enum {
    LEAST_LINE_NS = 2000, /* a hundred times what its probe costs */
    PROBED_RUN = 3,
    SAMPLED = 16,
    WHOLE_SHARE = 1024,
};

/* The lines with the lowest probes, which are the same ones in every call that has them. */
typedef struct {
    uint64_t sum; /* of the probes of all lines */
    size_t count;
    uint64_t probes[SAMPLED]; /* rising */
    uint64_t copies[SAMPLED];
} LineSample;

static uint64_t probe_line(Line line, uint64_t length, Precision precision) {
    uint64_t probe = 0;
    const uint64_t starts[] = {length / 8, length - length / 3};
    for (size_t run = 0; run < 2; run++) {
        for (uint64_t i = starts[run]; i < starts[run] + PROBED_RUN && i < length; i++) {
            const char *element = line.start + (int64_t)i * line.step;
            uint32_t word; /* a float, or the half of a double that is seldom zero */
            memcpy(&word, element + scalar_size(precision) - sizeof word, sizeof word);
            probe = (probe ^ word) * 0x9e3779b97f4a7c15U + (probe >> 32);
        }
    }
    return scramble(probe);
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
    const Operand *factor = &call->operands[role];
    uint64_t count = count_lines(call, role);
    LineSample sample = {0};
    for (uint64_t i = 0;
         i < count && (settings.cache.serves_all || expected_ns >= count * LEAST_LINE_NS); i++) {
        uint64_t probe = probe_line(line_at(factor, role, i), call->shape.k, factor->precision);
        sample.sum += probe;
        sample_add(&sample, probe);
    }
    return sample;
}

/* Returns the share of one factor's lines, out of WHOLE_SHARE, that seem to need no product. */
static uint64_t survey_side(const Call *call, const LineSample samples[FACTOR_COUNT], Role varying,
                            LinePlan *plan) {
    Role fixed = other_factor(varying);
    const LineSample *sample = &samples[varying];
    uint64_t fixed_probe = probe_factor(&call->operands[fixed]) + samples[fixed].sum + fixed;
    *plan = (LinePlan){.varying = varying, .probe = mix(fixed_probe, sample->probes[0])};
    uint64_t lines = 0;
    uint64_t fresh = 0;
    for (size_t i = 0; i < sample->count; i++) {
        uint64_t distance = sightings_note(mix(fixed_probe, sample->probes[i]));
        lines += sample->copies[i];
        fresh += distance == 0;
        plan->distance = distance > plan->distance ? distance : plan->distance;
    }
    return lines > 0 ? (lines - fresh) * WHOLE_SHARE / lines : 0;
}

static bool has_lines(const Call *call) {
    const Operand *out = &call->operands[ROLE_OUT];
    Scalar imaginary_beta = {{call->beta.bits[1]}};
    return is_matrix_by_matrix(call->routine) && call->shape.m > 1 && call->shape.k > 1 &&
           call->shape.n > 1 && strspn(call->flags.letters, "NT") == 2 &&
           scalar_is_zero(imaginary_beta, call->routine.precision) &&
           !operands_overlap(out, &call->operands[ROLE_LHS]) &&
           !operands_overlap(out, &call->operands[ROLE_RHS]);
}

void lines_plan(const Request *request, uint64_t expected_ns, LinePlan *plan) {
    const Call *call = request->call;
    plan->is_on = false;
    if (!settings.cache.allows_rounding || !has_lines(call)) {
        return;
    }
    const LineSample samples[] = {sample_lines(call, ROLE_LHS, expected_ns),
                                  sample_lines(call, ROLE_RHS, expected_ns)};
    bool is_surveyed = false;
    uint64_t best = 0;
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        if (samples[role].count > 0) {
            LinePlan side;
            uint64_t share = survey_side(call, samples, role, &side);
            if (!is_surveyed || share > best ||
                (share == best && role == request->ledger->varying)) {
                *plan = side;
                best = share;
            }
            is_surveyed = true;
        }
    }
    if (!is_surveyed) {
        return;
    }
    plan->stakes = (Stakes){.saved_ns = expected_ns / WHOLE_SHARE * best,
                            .output_bytes = operand_bytes(&call->operands[ROLE_OUT])};
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        plan->stakes.input_bytes += operand_bytes(&call->operands[role]);
    }
    Reason reason =
        account_decide(&request->ledger->lines, plan->stakes, stakes_may_pay(plan->stakes));
    plan->is_on = reason >= REASON_LIKELY;
    plan->expects_returns =
        plan->distance > 0 || reason == REASON_LIKELY || settings.cache.serves_all;
}
