#include "miner/files/tidy/tidy_calls.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"

#include <math.h>
#include <stdlib.h>

static int by_run_then_line(const void *left, const void *right) {
    const TidyCall *a = left;
    const TidyCall *b = right;
    return a->run != b->run ? order_of(a->run, b->run) : order_of(a->line, b->line);
}

static int by_run_then_step(const void *left, const void *right) {
    const TidyCall *a = left;
    const TidyCall *b = right;
    return a->run == b->run && a->step != b->step ? order_of(a->step, b->step)
                                                  : by_run_then_line(a, b);
}

static uint64_t place_of(const TidyValue *value) {
    return (uint64_t)value->field << 32 | value->index;
}

static int by_place(const void *left, const void *right) {
    return order_of(place_of(left), place_of(right));
}

/* Bins and probes mean something by their places; the long series only as a whole. */
static void add_to_series(Series *series, SeriesKind kind, const TidyValue *value) {
    if (kind >= SERIES_CHAN_MAXABS) {
        if (isfinite(value->value)) {
            series->values = with_room(series->values, series->count, sizeof(double));
            series->values[series->count++] = value->value;
        }
        return;
    }
    if (!series->values) {
        series->values =
            allocate(kind == SERIES_HIST ? SKETCH_BINS : SKETCH_PROBES, sizeof(double));
    }
    series->values[value->index] = isfinite(value->value) ? value->value : 0;
    series->count = kind == SERIES_HIST ? SKETCH_BINS : value->index + 1;
}

static Sketch assemble(TidyOperand *operand, uint64_t *duplicates) {
    Sketch sketch = sketch_empty();
    qsort(operand->values, operand->count, sizeof *operand->values, by_place);
    for (const TidyValue *at = operand->values; at < operand->values + operand->count; at++) {
        if (at > operand->values && place_of(at) == place_of(at - 1)) {
            ++*duplicates;
        } else if (at->field < STAT_COUNT) {
            sketch.stats[at->field] = at->value;
        } else {
            SeriesKind kind = at->field - STAT_COUNT;
            add_to_series(&sketch.series[kind], kind, at);
        }
    }
    sketch.stats[STAT_SEEN] = (double)operand->elements;
    sketch_derive(&sketch);
    return sketch;
}

/* A sample has room for the four sums, and for the bins in signed sums that keep distances on
 * average. */
static bool sample_from_sums(const Sketch *sketch, Sample *sample) {
    static const Stat sums[] = {STAT_MEAN, STAT_SUMSQ, STAT_L1, STAT_NNZ};
    enum { SUMS = sizeof sums / sizeof *sums };
    Series bins = sketch->series[SERIES_HIST];
    bool known = bins.count > 0;
    for (size_t i = 0; i < SUMS; i++) {
        if (isfinite(sketch->stats[sums[i]])) {
            sample->values[i] = sketch->stats[sums[i]];
            sample->norm = hypot(sample->norm, sample->values[i]);
            known = true;
        }
    }
    for (size_t i = 0; i < bins.count; i++) {
        sample->values[SUMS + i % (SAMPLE_VALUES - SUMS)] +=
            mix(0, i) & 1 ? bins.values[i] : -bins.values[i];
        sample->norm = hypot(sample->norm, bins.values[i]);
    }
    return known;
}

/* Returns a digest that stands in for the operand's hash, or 0 where there is nothing to go by. */
static uint64_t take_sample(const Sketch *sketch, Sample *sample) {
    _Static_assert((int)SKETCH_PROBES <= (int)SAMPLE_VALUES, "a sample holds the probes");
    *sample = (Sample){0};
    Series probes = sketch->series[SERIES_ELEMSIG];
    for (size_t i = 0; i < probes.count; i++) {
        sample->values[i] = probes.values[i] + 0.0; /* -0 is 0 */
        sample->norm = hypot(sample->norm, probes.values[i]);
    }
    /* Probes that all fall on zeros would make any two sparse operands equal. */
    bool blind = sample->norm == 0 && sketch->stats[STAT_L1] > 0;
    if ((probes.count == 0 || blind) && !sample_from_sums(sketch, sample)) {
        return 0;
    }
    return fingerprint_bytes(0, (Span){(const char *)sample, sizeof *sample});
}

/* The listed figure is a mean: calls of one name but several shapes share it by their sizes. */
static uint64_t flops_of(const TidyCall *call) {
    const TidyName *name = call->name;
    double terms = (double)call->shape.m * (double)call->shape.k * (double)call->shape.n;
    double mean_terms = name->terms / name->calls;
    double flops = 2 * terms;
    if (name->is_listed && fabs(name->listed_flops - 2 * mean_terms) > 0.5) {
        flops = mean_terms > 0 ? name->listed_flops * (terms / mean_terms) : name->listed_flops;
    }
    return (uint64_t)fmin(round(flops), 0x1p63);
}

static void mine_call(TidyCall *call, ProcessHistory *process, Mining *mining,
                      uint64_t *duplicates) {
    Factors factors = {.form = fingerprint_shape(0, call->shape)};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (call->operands[role].count == 0) {
            continue;
        }
        SketchRecord record = {.shape = call->shape,
                               .role = role,
                               .process = mining->processes,
                               .sequence = call->line,
                               .sketch = assemble(&call->operands[role], duplicates)};
        Sample sample;
        uint64_t digest = take_sample(&record.sketch, &sample);
        if (digest) {
            versions_add(&call->site->versions[role], digest);
            versions_add_norm(&call->site->versions[role], record.sketch.stats[STAT_L1]);
        }
        if (role < FACTOR_COUNT) {
            factors.digests[role] = digest;
            factors.samples[role] = sample;
        }
        mining_add_sketch(mining, call->site, &record);
    }
    Stream *stream = process_stream(process, call->site);
    uint64_t flops = flops_of(call);
    if (!factors.digests[ROLE_LHS] || !factors.digests[ROLE_RHS]) {
        mining_add_count(stream, &(CountRecord){.shape = call->shape, .calls = 1, .flops = flops});
        mining->bursts++;
        return;
    }
    mining_add_call(mining, stream,
                    &(CallRecord){.shape = call->shape,
                                  .flops = flops,
                                  .burst = mining->bursts,
                                  .factors = &factors,
                                  .inexact = true});
}

uint64_t tidy_mine_calls(TidyCall *calls, size_t count, bool steps_rise, Mining *mining) {
    uint64_t duplicates = 0;
    if (count > 0) {
        /* Steps count a site's calls, so only the file tells how those of two sites interleave. */
        qsort(calls, count, sizeof *calls, steps_rise ? by_run_then_line : by_run_then_step);
    }
    for (size_t next = 0; next < count; mining->processes++) {
        ProcessHistory *process = process_new();
        mining->bursts++;
        for (uint64_t run = calls[next].run; next < count && calls[next].run == run; next++) {
            mine_call(&calls[next], process, mining, &duplicates);
        }
        process_free(process);
    }
    mining->inexact = true;
    return duplicates;
}
