/* Multiplying only the new rows or columns of a gemm, and equal ones once. A line that is computed
 * in other company can differ in its last bits. */
#include "core/base/clock.h"
#include "core/base/mix.h"
#include "core/content/probe.h"
#include "shim/cache/keys.h"
#include "shim/cache/last_seen.h"
#include "shim/cache/store.h"
#include "shim/cache/way.h"
#include "shim/host/settings.h"
#include "shim/host/slow_path.h"

enum {
    LEAST_LINE_NS = 2000, /* a hundred times what its probe costs */
    PROBED_RUN = 3,
    SAMPLED = 16,
    /* New lines are packed and multiplied a panel at a time, which bounds the memory. */
    PANEL_BYTES = 16 << 20,
};

/* A row or column in the host's memory. */
typedef struct {
    const char *start;
    int64_t step; /* in bytes */
} HostLine;

/* Rows for the role of lhs, and columns for that of rhs. */
static HostLine line_at(const Operand *operand, Role varying, uint64_t index) {
    int64_t size = (int64_t)element_size(operand->precision);
    return operand->by_rows == (varying == ROLE_LHS)
               ? (HostLine){operand_line(operand, index), size}
               : (HostLine){operand->data + (int64_t)index * size, operand->stride * size};
}

static uint64_t count_lines(const Call *call, Role varying) {
    return varying == ROLE_LHS ? call->shape.m : call->shape.n;
}

/* The lines with the lowest probes, which are the same ones in every call that has them. */
typedef struct {
    uint64_t sum; /* of the probes of all lines */
    size_t count;
    uint64_t probes[SAMPLED]; /* rising */
    uint64_t copies[SAMPLED];
} LineSample;

static uint64_t probe_line(HostLine line, uint64_t length, Precision precision) {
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

static bool has_lines(const Call *call) {
    const Operand *out = &call->operands[ROLE_OUT];
    Scalar imaginary_beta = {{call->beta.bits[1]}};
    return is_matrix_by_matrix(call->routine) && call->shape.m > 1 && call->shape.k > 1 &&
           call->shape.n > 1 && strspn(call->flags.letters, "NT") == 2 &&
           scalar_is_zero(imaginary_beta, call->routine.precision) &&
           !operands_overlap(out, &call->operands[ROLE_LHS]) &&
           !operands_overlap(out, &call->operands[ROLE_RHS]);
}

/* The plan's variant is the factor whose lines vary. Where both promise as much, the account's memo
 * says which to try. */
static void plan_lines(const Request *request, uint64_t expected_ns, WayPlan *plan) {
    const Call *call = request->call;
    if (!has_lines(call)) {
        return;
    }
    const LineSample samples[] = {sample_lines(call, ROLE_LHS, expected_ns),
                                  sample_lines(call, ROLE_RHS, expected_ns)};
    bool is_surveyed = false;
    Role preferred = (Role)plan->account->memo;
    const Role sides[] = {preferred, other_factor(preferred)};
    for (size_t i = 0; i < FACTOR_COUNT; i++) {
        if (samples[sides[i]].count > 0) {
            WayPlan side = {.account = plan->account, .variant = (uint8_t)sides[i]};
            side.payoff.saved_ns = survey_side(call, samples, expected_ns, &side);
            *plan = !is_surveyed || side.payoff.saved_ns > plan->payoff.saved_ns ? side : *plan;
            is_surveyed = true;
        }
    }
    if (is_surveyed) {
        plan->payoff.input_bytes =
            operand_bytes(&call->operands[ROLE_LHS]) + operand_bytes(&call->operands[ROLE_RHS]);
        plan->payoff.output_bytes = operand_bytes(&call->operands[ROLE_OUT]);
        plan_decide(plan, is_worth_serving(plan->payoff));
        plan->reason = plan->reason >= REASON_LIKELY ? plan->reason : REASON_NONE;
    }
}

/* Whether the call's lines are likely to return in later calls, and so are to be kept. */
static bool expects_returns(const WayPlan *plan) {
    return plan->distance > 0 || plan->reason == REASON_LIKELY || settings.cache.serves_all;
}

typedef struct {
    WideDigest key;
    uint64_t next_copy; /* another line of the call that equals it, or 0 */
    bool is_fresh;      /* the first of its kind, and not kept */
    Result *kept;       /* set for the first of its kind alone */
} LineState;

typedef struct {
    Attempt *attempt;
    const Call *call;
    const WayPlan *plan;
    Role varying;
    uint64_t count, fresh_count;
    size_t size;                    /* of an element */
    uint64_t line_bytes, out_bytes; /* of a line, and of its result */
    bool multiplies_all;            /* so as to learn how long the plain call takes */
    LineState *states;
    uint64_t *table; /* of first lines by key, each plus 1 */
    uint64_t table_size;
    char *gathered; /* room for one line */
    uint64_t multiplying_ns;
} Job;

typedef struct {
    uint64_t start, end; /* the lines of the call that it covers */
    uint64_t count, capacity;
    char *lines, *products;
} Panel;

static inline void copy_elements(HostLine to, HostLine from, uint64_t count, size_t size) {
    for (uint64_t i = 0; i < count; i++) {
        memcpy((char *)to.start + (int64_t)i * to.step, from.start + (int64_t)i * from.step, size);
    }
}

static void copy_line(HostLine to, HostLine from, uint64_t count, size_t size) {
    if (to.step == (int64_t)size && from.step == (int64_t)size) {
        memcpy((char *)to.start, from.start, count * size);
    } else if (size == sizeof(float)) {
        copy_elements(to, from, count, sizeof(float));
    } else if (size == sizeof(double)) {
        copy_elements(to, from, count, sizeof(double));
    } else {
        copy_elements(to, from, count, size);
    }
}

static uint64_t find_first(const Job *job, uint64_t index) {
    WideDigest key = job->states[index].key;
    uint64_t slot = key.low % job->table_size;
    while (job->table[slot] && !same_key(job->states[job->table[slot] - 1].key, key)) {
        slot = (slot + 1) % job->table_size;
    }
    job->table[slot] = job->table[slot] ? job->table[slot] : index + 1;
    return job->table[slot] - 1;
}

static HostLine line_of(const Job *job, uint64_t index) {
    return line_at(&job->call->operands[job->varying], job->varying, index);
}

static void sort_line(Job *job, WideDigest fixed_key, uint64_t index) {
    const Call *call = job->call;
    HostLine line = line_of(job, index);
    if (line.step != (int64_t)job->size) {
        copy_line((HostLine){job->gathered, (int64_t)job->size}, line, call->shape.k, job->size);
        line.start = job->gathered;
    }
    Operand view = {.data = line.start,
                    .lines = 1,
                    .length = call->shape.k,
                    .precision = call->routine.precision};
    LineState *state = &job->states[index];
    *state = (LineState){
        .key = key_of_line(fixed_key, job->attempt->request->vectors->wide_hash(&view))};
    uint64_t first = job->multiplies_all ? index : find_first(job, index);
    if (first == index) {
        state->kept = job->multiplies_all ? NULL : store_find(state->key);
        state->is_fresh = !state->kept;
        job->fresh_count += state->is_fresh;
    } else {
        state->next_copy = job->states[first].next_copy;
        job->states[first].next_copy = index;
    }
}

static void fill_panel(const Job *job, Panel *panel) {
    panel->start = panel->end;
    for (panel->count = 0; panel->end < job->count && panel->count < panel->capacity;
         panel->end++) {
        if (job->states[panel->end].is_fresh) {
            copy_line(
                (HostLine){panel->lines + panel->count++ * job->line_bytes, (int64_t)job->size},
                line_of(job, panel->end), job->call->shape.k, job->size);
        }
    }
}

/* By columns, with the fixed factor on the left. */
static void multiply_panel(Job *job, const Panel *panel) {
    const Call *call = job->call;
    const Operand *fixed = &call->operands[other_factor(job->varying)];
    Value trans = {.letter = fixed->by_rows == (job->varying == ROLE_RHS) ? 'T' : 'N'};
    Value m = {.size = job->out_bytes / job->size};
    Value k = {.size = call->shape.k};
    const Value gemm[] = {trans,
                          {.letter = 'N'},
                          m,
                          {.size = panel->count},
                          k,
                          {.scalar = call->alpha},
                          {.array = fixed->data},
                          {.integer = fixed->stride},
                          {.array = panel->lines},
                          k,
                          {.scalar = {{0}}},
                          {.array = panel->products},
                          m};
    uint64_t start = clock_ns();
    invoke(library_routine(job->attempt->library, call->routine.family), false, gemm);
    job->multiplying_ns += clock_ns() - start;
}

#define DEFINE_ADD_SCALED(name, Real)                                                              \
    static void name(HostLine out, const char *product, uint64_t count, size_t parts,              \
                     Scalar scalar) {                                                              \
        Real beta;                                                                                 \
        memcpy(&beta, scalar.bits, sizeof beta);                                                   \
        bool is_packed = out.step == (int64_t)(parts * sizeof beta);                               \
        uint64_t run = is_packed ? count * parts : parts;                                          \
        for (uint64_t i = 0; i < (is_packed ? 1 : count); i++) {                                   \
            Real *restrict sums = (void *)(out.start + (int64_t)i * out.step); /* NOLINT */        \
            const Real *restrict terms = (const void *)(product + i * run * sizeof beta);          \
            _Pragma("omp simd") for (uint64_t j = 0; j < run; j++) {                               \
                sums[j] = beta * sums[j] + terms[j];                                               \
            }                                                                                      \
        }                                                                                          \
    }
DEFINE_ADD_SCALED(add_scaled_floats, float)
DEFINE_ADD_SCALED(add_scaled_doubles, double)

/* For a line and its copies. */
static void write_product(const Job *job, uint64_t index, const char *product) {
    const Call *call = job->call;
    const Operand *out = &call->operands[ROLE_OUT];
    uint64_t width = job->out_bytes / job->size;
    bool is_single = scalar_size(out->precision) == sizeof(float);
    do {
        HostLine line = line_at(out, job->varying, index);
        if (out->access == ACCESS_WRITTEN) {
            copy_line(line, (HostLine){product, (int64_t)job->size}, width, job->size);
        } else {
            (is_single ? add_scaled_floats : add_scaled_doubles)(
                line, product, width, is_complex(out->precision) ? 2 : 1, call->beta);
        }
        index = job->states[index].next_copy;
    } while (index > 0);
}

static void write_panel(const Job *job, const Panel *panel) {
    for (uint64_t i = panel->start, place = 0; i < panel->end; i++) {
        if (job->states[i].is_fresh) {
            write_product(job, i, panel->products + place++ * job->out_bytes);
        } else if (job->states[i].kept) {
            write_product(job, i, job->states[i].kept->block);
        }
    }
}

static void keep_panel(const Job *job, const Panel *panel) {
    Facts facts = {.bytes = job->out_bytes,
                   .ns = ledger_expected_ns(job->attempt->request->ledger, job->call) / job->count};
    SlowPath slow_path = slow_path_enter();
    bool has_room = true;
    for (uint64_t i = panel->start, place = 0; i < panel->end && has_room; i++) {
        if (job->states[i].is_fresh) {
            facts.key = job->states[i].key;
            Result *result =
                store_make_room(&facts, job->plan->distance) ? result_new(&facts) : NULL;
            has_room = result != NULL;
            if (result) {
                memcpy(result->block, panel->products + place++ * facts.bytes, facts.bytes);
                store_add(result);
                result_release(result);
            }
        }
    }
    slow_path_leave(slow_path);
}

static void serve_panel(Job *job, const Panel *panel) {
    effects_start();
    if (panel->count > 0) {
        multiply_panel(job, panel);
    }
    write_panel(job, panel);
    Effects effects = effects_finish();
    job->attempt->effects.flags |= effects.flags;
    job->attempt->effects.error_number = effects.error_number;
    if (job->fresh_count == job->count && panel->end == job->count) {
        ledger_note_time(job->attempt->request->ledger, job->call, job->multiplying_ns);
    }
    /* A line that overflowed must raise that flag again. */
    if (expects_returns(job->plan) &&
        !(effects.flags & ~(FloatFlags)(FLAGS_INEXACT | FLAGS_TINY))) {
        keep_panel(job, panel);
    }
}

static bool serve_panels(Job *job) {
    uint64_t most = PANEL_BYTES / (job->line_bytes + job->out_bytes);
    Panel panel = {.capacity = nonzero(job->fresh_count < most ? job->fresh_count : most)};
    panel.lines = buffer_new(panel.capacity * (job->line_bytes + job->out_bytes));
    if (!panel.lines) {
        return false;
    }
    panel.products = panel.lines + panel.capacity * job->line_bytes;
    while (panel.end < job->count) {
        fill_panel(job, &panel);
        serve_panel(job, &panel);
    }
    buffer_free(panel.lines);
    return true;
}

static bool start_job(Job *job, Attempt *attempt, const WayPlan *plan) {
    const Call *call = attempt->request->call;
    size_t size = element_size(call->routine.precision);
    uint64_t count = count_lines(call, plan->variant);
    *job = (Job){.attempt = attempt,
                 .call = call,
                 .varying = plan->variant,
                 .plan = plan,
                 .count = count,
                 .size = size,
                 .line_bytes = call->shape.k * size,
                 .out_bytes = count_lines(call, other_factor(plan->variant)) * size,
                 .multiplies_all = attempt->request->ledger->ns_per_kiloflop == 0,
                 .table_size = 2 * count};
    job->states = buffer_new(count * sizeof(LineState) + job->table_size * sizeof *job->table +
                             job->line_bytes);
    if (!job->states) {
        return false;
    }
    job->table = memset(job->states + count, 0, job->table_size * sizeof *job->table);
    job->gathered = (char *)(job->table + job->table_size);
    return true;
}

static void finish_job(Job *job) {
    SlowPath slow_path = slow_path_enter();
    for (uint64_t i = 0; i < job->count; i++) {
        result_release(job->states[i].kept);
    }
    buffer_free(job->states);
    slow_path_leave(slow_path);
}

static WayOutcome run_job(Job *job, WayPlan *plan) {
    Attempt *attempt = job->attempt;
    WideDigest fixed_key = key_of_fixed_factor(attempt, other_factor(job->varying));
    for (uint64_t i = 0; i < job->count; i++) {
        sort_line(job, fixed_key, i);
    }
    uint64_t expected_ns = ledger_expected_ns(attempt->request->ledger, job->call);
    uint64_t skipped = job->count - job->fresh_count;
    plan->payoff.saved_ns = expected_ns / job->count * skipped;
    /* Lines that are mostly zero have equal probes. */
    if (!expects_returns(plan) && !is_worth_serving(plan->payoff)) {
        plan->is_false_alarm = !job->multiplies_all;
        return OUTCOME_DECLINED;
    }
    attempt->effects = (Effects){0};
    if (!serve_panels(job)) {
        return OUTCOME_DECLINED;
    }
    attempt->plain_ns = skipped > 0 ? expected_ns : job->multiplying_ns;
    return skipped > 0 ? OUTCOME_SERVED : OUTCOME_COMPUTED;
}

static WayOutcome serve_lines(Attempt *attempt, WayPlan *plan) {
    Job job;
    if (!start_job(&job, attempt, plan)) {
        plan->is_false_alarm = true;
        return OUTCOME_DECLINED;
    }
    WayOutcome outcome = run_job(&job, plan);
    finish_job(&job);
    /* Where this side was tried before and still misses, the other gets a turn. */
    bool was_tried = last_seen_note(scramble(plan->probe)) > 0 && !job.multiplies_all;
    bool has_misled = was_tried && outcome != OUTCOME_SERVED;
    plan->account->memo = has_misled ? other_factor(job.varying) : job.varying;
    plan->is_false_alarm |= has_misled;
    return outcome;
}

const Way way_lines = {.level = LEVEL_ROUNDING,
                       .is_partial = true,
                       .plan = plan_lines,
                       .serve = serve_lines,
                       .verify = verify_rounded_product};
