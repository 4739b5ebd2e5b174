#include "shim/record/observe.h"

#include "core/base/mix.h"
#include "core/cache/costs.h"
#include "core/content/probe.h"
#include "core/trace/call_detail.h"
#include "shim/host/float_state.h"
#include "shim/host/settings.h"
#include "shim/record/counting.h"
#include "shim/record/patterns.h"
#include "shim/record/price.h"
#include "shim/record/sketching.h"
#include "shim/record/watching.h"

enum { LEAST_SPECIAL_FLOPS = 1 << 16 };

/* Samples are for comparing neighbours. A factor that stays as it is keeps its own. */
static void take_samples(const LatestRow *latest, Observation *observation) {
    const Call *call = &observation->call;
    observation->row_ns = BARE_ROW_NS;
    const Digests *digests = &observation->digests;
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        SampleCell *cell = &observation->samples[role];
        cell->single = scalar_size(call->routine.precision) == sizeof(float);
        if (!observation->plan.compare && role != digests->witnessed) {
            cell->sample = (Sample){0};
        } else if (digests->factors[role] != 0 &&
                   digests->factors[role] == latest->factors[role].digest &&
                   same_shape(call->shape, latest->shape)) {
            cell->sample = latest->factors[role].sample;
        } else if (role == ROLE_RHS && call->operands[role].lines == 0) {
            cell->sample = observation->samples[ROLE_LHS].sample;
        } else {
            sample_take(&call->operands[role], &cell->sample);
            observation->row_ns +=
                SAMPLE_BYTE_NS * SAMPLE_VALUES * scalar_size(call->routine.precision);
        }
    }
}

__attribute__((noinline)) static void inspect_inputs(Thread *thread, ThreadSite *site,
                                                     Observation *observation) {
    const Call *call = &observation->call;
    LatestRow *latest = latest_row_of(&thread->sites, site);
    digests_take(thread->vectors, call, &observation->digests);
    take_samples(latest, observation);
    const Operand *out = &call->operands[ROLE_OUT];
    bool adds = is_product(call->routine) && out->access & ACCESS_READ;
    observation->detail = (CallDetail){.addend = adds ? nonzero(probe_factor(out) >> 32) : 0,
                                       .is_beyond_cache = call->is_beyond_cache};
    if (!plan_sees_neighbours(&observation->plan)) {
        return;
    }
    check_pattern(site, observation);
    flow_find_origins(&thread->flow, thread->vectors, &site->flow, call, thread->sequence + 1,
                      &observation->detail);
    if (is_matrix_by_vector(call->routine)) {
        batches_note_inputs(&latest->vectors, call);
    }
}

void observe_before(Thread *thread, ThreadSite *site, const Callee *callee,
                    Observation *observation) {
    interludes_arrive(&thread->interludes, &thread->recorder, site);
    if (settings.watches && may_watch(&observation->call)) {
        watching_before(thread, &observation->call);
    }
    observation->price =
        price_of(site, callee, &observation->call, &observation->digests.witnessed);
    budget_plan(&thread->budget, &site->budget, &observation->call, &observation->price,
                &observation->plan);
    if (!observation->plan.timed) {
        observation->rate = *call_rate_of(&thread->rates, site, observation->call.flops);
        observation->plan.timed = observation->rate.ns_per_kiloflop == 0;
    }
    if (observation->plan.fingerprint) {
        FloatState host = float_state_hold();
        inspect_inputs(thread, site, observation);
        float_state_release(host);
    }
    observation->sketched =
        site->budget.calls >= site->next_sketched_call && sketch_factors(thread, site, observation);
}

static void examine_parts(Thread *thread, ThreadSite *site, Observation *observation, TraceRow *row,
                          Look *look) {
    Delta delta = delta_examine(&thread->history, &site->hints, thread->vectors, &observation->call,
                                &observation->digests);
    look->parts_ns = delta.ns;
    if (delta.material) {
        look->reused_ns =
            nonzero(delta_saved_ns(&delta, observation->call.shape, observation->price.call_ns));
        look->distance = delta.distance;
    }
    if (!observation->plan.warming_up) {
        row->delta = delta.kind;
        row->reused = delta.reused;
        row->equal_rows = delta.copies[ROLE_LHS];
        row->equal_columns = delta.copies[ROLE_RHS];
        row->delta_weight = observation->plan.delta_weight;
    }
}

static Span flags_of(LatestRow *latest, const Call *call) {
    uint64_t variant = call_variant(call);
    if (variant != latest->variant) {
        latest->variant = variant;
        text_truncate(&latest->flags, 0);
        call_add_flags(call, &latest->flags);
    }
    return text_span(&latest->flags);
}

static void find_special_factor(const LatestRow *latest, Observation *observation,
                                Special specials[FACTOR_COUNT]) {
    const Call *call = &observation->call;
    CallDetail *detail = &observation->detail;
    if (!is_general_product(call->routine) || call->flops < LEAST_SPECIAL_FLOPS) {
        return;
    }
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        const LatestFactor *known = &latest->factors[role];
        bool is_known = known->digest == observation->digests.factors[role] &&
                        same_shape(call->shape, latest->shape);
        specials[role] = is_known ? known->special : special_of(&call->operands[role]);
        if (specials[role] && (!detail->special || specials[role] < detail->special)) {
            detail->special = specials[role];
            detail->special_role = role;
        }
    }
    if (!detail->special && is_matrix_by_matrix(call->routine) &&
        operands_are_transposes(&call->operands[ROLE_LHS], &call->operands[ROLE_RHS])) {
        detail->special = SPECIAL_SYMMETRIC;
    }
}

static void inspect_result(Thread *thread, ThreadSite *site, LatestRow *latest,
                           Observation *observation) {
    const Call *call = &observation->call;
    const uint64_t *factors = observation->digests.factors;
    flow_keep_result(&thread->flow, thread->vectors, &site->flow, call, thread->sequence, factors,
                     &observation->detail);
    observation->detail.is_batched = is_matrix_by_vector(call->routine) &&
                                     batches_is_member(&latest->vectors, factors[ROLE_LHS]);
}

static Span detail_of(Thread *thread, Observation *observation) {
    const Call *call = &observation->call;
    CallDetail *detail = &observation->detail;
    detail->lacks_samples = !observation->plan.compare && plan_sees_neighbours(&observation->plan);
    detail->burst = observation->plan.burst;
    detail->result_bytes = is_product(call->routine) ? 0 : call_result_bytes(call);
    if (call->method != METHOD_NONE && !call->has_hidden_input) {
        detail->factorization =
            fingerprint_factorization(call, observation->digests.factors[ROLE_LHS]);
        detail->factoring_flops = call->factoring_flops;
    }
    text_truncate(&thread->detail, 0);
    call_detail_encode(detail, &thread->detail);
    return thread->detail.failed ? span_of("") : text_span(&thread->detail);
}

__attribute__((noinline)) static void record_in_detail(Thread *thread, ThreadSite *site,
                                                       Observation *observation, uint64_t ns) {
    const Call *call = &observation->call;
    Digests *digests = &observation->digests;
    Role sampled = digests->witnessed == ROLE_RHS ? ROLE_RHS : ROLE_LHS;
    digests_finish(&thread->large_factors, thread->vectors, call,
                   &observation->samples[sampled].sample, digests);
    if (call->has_hidden_input) {
        digests->product = nonzero(mix(mix(digests->product, (uintptr_t)thread),
                                       mix(thread->sequence, observation->start)));
    }
    LatestRow *latest = latest_row_of(&thread->sites, site);
    TraceRow row = {.kind = ROW_CALL,
                    .sequence = thread->sequence,
                    .calls = 1,
                    .flops = call->flops,
                    .ns = ns,
                    .m = call->shape.m,
                    .k = call->shape.k,
                    .n = call->shape.n,
                    .flags = flags_of(latest, call),
                    .product = digests->product,
                    .lhs = digests->factors[ROLE_LHS],
                    .rhs = digests->factors[ROLE_RHS],
                    .witnessed = digests->witnessed != ROLE_OUT,
                    .weight = observation->plan.weight,
                    .start = output_time(thread->recorder.output, observation->start),
                    .drawn = observation->plan.drawn,
                    .lhs_sample = observation->samples[ROLE_LHS],
                    .rhs_sample = observation->samples[ROLE_RHS]};
    Special specials[FACTOR_COUNT] = {0};
    if (plan_sees_neighbours(&observation->plan)) {
        find_special_factor(latest, observation, specials);
        inspect_result(thread, site, latest, observation);
    }
    check_outputs(observation);
    row.detail = detail_of(thread, observation);
    Look look = {.fingerprint_ns =
                     observation->row_ns + digests->ns + flow_price(&site->flow, call),
                 .product = digests->product};
    if (observation->plan.examine) {
        examine_parts(thread, site, observation, &row, &look);
    }
    budget_charge(&thread->budget, &site->budget, &observation->price, &look);
    if (!recorder_lock(&thread->recorder)) {
        return;
    }
    if (!observation->plan.compare) {
        row.lhs_sample.present = row.rhs_sample.present = false;
        latest->block = 0;
        recorder_add_row(&thread->recorder, site->site, &row);
        recorder_unlock(&thread->recorder);
        return;
    }
    recorder_make_room(&thread->recorder, site->site, &row);
    bool same_block = latest->block == recorder_block(&thread->recorder) &&
                      same_shape(call->shape, latest->shape);
    row.lhs_sample.present = !same_block || row.lhs != latest->factors[ROLE_LHS].digest;
    row.rhs_sample.present = !same_block || row.rhs != latest->factors[ROLE_RHS].digest;
    latest->block = recorder_block(&thread->recorder);
    recorder_add_row(&thread->recorder, site->site, &row);
    recorder_unlock(&thread->recorder);
    latest->shape = call->shape;
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        latest->factors[role] = (LatestFactor){digests->factors[role],
                                               observation->samples[role].sample, specials[role]};
    }
}

void observe_after(Thread *thread, ThreadSite *site, Observation *observation, uint64_t ns) {
    const Call *call = &observation->call;
    thread->sequence++;
    if (observation->plan.timed) {
        ns = without_clock(thread, ns);
        call_rate_note(call_rate_of(&thread->rates, site, call->flops), call->flops, ns);
    } else {
        ns = call_rate_ns(observation->rate, call->flops);
    }
    interludes_leave(&thread->interludes, site, ns);
    if (observation->plan.fingerprint) {
        FloatState host = float_state_hold();
        record_in_detail(thread, site, observation, ns);
        float_state_release(host);
    } else {
        count_call(thread, site, call, ns);
    }
    if (observation->sketched) {
        sketch_result(thread, site, call);
    }
    if (settings.watches && may_watch(call)) {
        watching_after(thread, site, call);
    }
}

/* What no row explains was too small. */
void observe_service(Thread *thread, ThreadSite *site, Service service, uint64_t saved_ns) {
    if (is_served(service) || (settings.cache.counts_reasons && service != SERVICE_TOO_SMALL)) {
        CounterKey key = {{.m = service}, site->flow.id, COUNTER_SERVED};
        recorder_count(&thread->recorder, site->site, &site->served, &key, key.shape, 0, saved_ns);
    }
}

void observe_idle(Thread *thread, ThreadSite *site) {
    CounterKey key = {.site = site->flow.id, .kind = COUNTER_CALLS};
    recorder_count(&thread->recorder, site->site, &site->counter, &key, key.shape, 0, 0);
}
