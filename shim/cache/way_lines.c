/* Multiplying only the new rows or columns of a gemm, and equal ones once. A line that is computed
 * in other company can differ in its last bits. */
#include "core/base/clock.h"
#include "core/base/mix.h"
#include "shim/cache/gemm_line.h"
#include "shim/cache/keys.h"
#include "shim/cache/last_seen.h"
#include "shim/cache/line_probes.h"
#include "shim/cache/store.h"
#include "shim/cache/way.h"
#include "shim/host/settings.h"
#include "shim/host/slow_path.h"

#include <stdlib.h>

/* New lines are packed and multiplied a panel at a time, which bounds the memory. */
enum { PANEL_BYTES = 16 << 20 };

static bool has_lines(const Call *call) {
    const Operand *out = &call->operands[ROLE_OUT];
    Scalar imaginary_beta = {{call->beta.bits[1]}};
    return is_matrix_by_matrix(call->routine) && call->shape.m > 1 && call->shape.k > 1 &&
           call->shape.n > 1 && strspn(call->flags.letters, "NT") == 2 &&
           scalar_is_zero(imaginary_beta, call->routine.precision) &&
           !operands_overlap(out, &call->operands[ROLE_LHS]) &&
           !operands_overlap(out, &call->operands[ROLE_RHS]);
}

/* Whether this way is taken depends on the clock, and a faster way's answers must not. With every
 * way forced on, a gemm can still take only one, so each has a level at which it is tested. */
static bool yields_to_faster_way(const Request *request) {
    if (settings.cache.serves_all) {
        return settings.cache.level == LEVEL_EQUIVALENT;
    }
    return request->suits_faster_way && request->suits_faster_way(request->route, request->call);
}

/* Where both promise as much: the one that last served, or else the one whose products are packed,
 * since those are written several times as fast. The account's memo is 1 more than the former. */
static Role preferred_factor(const Call *call, const Account *account) {
    if (account->memo) {
        return (Role)(account->memo - 1);
    }
    return line_is_packed(line_at(&call->operands[ROLE_OUT], ROLE_LHS, 0)) ? ROLE_LHS : ROLE_RHS;
}

static void plan_lines(const Request *request, uint64_t expected_ns, WayPlan *plan) {
    const Call *call = request->call;
    if (has_lines(call) && !account_sits_out(plan->account, expected_ns) &&
        !yields_to_faster_way(request) &&
        probe_lines(call, expected_ns, preferred_factor(call, plan->account), plan)) {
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

static uint64_t find_first(const Job *job, uint64_t index) {
    WideDigest key = job->states[index].key;
    uint64_t slot = key.low % job->table_size;
    while (job->table[slot] && !same_key(job->states[job->table[slot] - 1].key, key)) {
        slot = (slot + 1) % job->table_size;
    }
    job->table[slot] = job->table[slot] ? job->table[slot] : index + 1;
    return job->table[slot] - 1;
}

static GemmLine line_of(const Job *job, uint64_t index) {
    return line_at(&job->call->operands[job->varying], job->varying, index);
}

static void sort_line(Job *job, WideDigest fixed_key, uint64_t index) {
    GemmLine line = line_of(job, index);
    Operand view = {
        .data = line.start, .lines = 1, .length = line.length, .precision = line.precision};
    if (!line_is_packed(line)) {
        line_gather(line, job->gathered);
        view.data = job->gathered;
    }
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
            line_gather(line_of(job, panel->end), panel->lines + panel->count++ * job->line_bytes);
        }
    }
}

/* By columns, with the fixed factor on the left. */
static void multiply_panel(Job *job, const Panel *panel) {
    const Call *call = job->call;
    const Operand *fixed = &call->operands[other_factor(job->varying)];
    Value trans = {.letter = fixed->by_rows == (job->varying == ROLE_RHS) ? 'T' : 'N'};
    Value m = {.size = count_lines(call, other_factor(job->varying))};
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
    invoke(sibling_routine(&job->attempt->library->siblings, call->routine.family), false, gemm);
    job->multiplying_ns += clock_ns() - start;
}

/* For a line and its copies. */
static void write_product(const Job *job, uint64_t index, const char *product) {
    const Operand *out = &job->call->operands[ROLE_OUT];
    do {
        GemmLine line = line_at(out, job->varying, index);
        if (out->access == ACCESS_WRITTEN) {
            line_scatter(line, product);
        } else {
            line_scale_and_add(line, job->call->beta, product);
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
    /* A line that overflowed or underflowed must raise that flag again. */
    if (expects_returns(job->plan) && !(effects.flags & ~(FloatFlags)FLAGS_INEXACT)) {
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
    free(panel.lines);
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
    for (uint64_t i = 0; i < job->count; i++) {
        result_release(job->states[i].kept);
    }
    free(job->states);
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
    plan->account->memo = 1 + (has_misled ? other_factor(job.varying) : job.varying);
    plan->is_false_alarm |= has_misled;
    return outcome;
}

const Way way_lines = {.service = SERVICE_LINES,
                       .plan = plan_lines,
                       .serve = serve_lines,
                       .verify = verify_rounded_product};
