#include "shim/cache/lines.h"

#include "core/base/mix.h"
#include "shim/blas/invoke.h"
#include "shim/cache/scratch.h"
#include "shim/cache/store.h"
#include "shim/host/clock.h"
#include "shim/host/slow_path.h"

/* New lines are packed and multiplied a panel at a time, which bounds the memory. */
enum { PANEL_BYTES = 16 << 20 };

typedef struct {
    WideDigest key;
    uint64_t next_copy; /* another line of the call that equals it, or 0 */
    bool is_fresh;      /* the first of its kind, and not kept */
    Result *kept;       /* set for the first of its kind alone */
} LineState;

typedef struct {
    const Request *request;
    const LinePlan *plan;
    uint64_t count, fresh_count;
    size_t size;                    /* of an element */
    uint64_t line_bytes, out_bytes; /* of a line, and of its result */
    bool multiplies_all;            /* so as to learn how long the plain call takes */
    LineState *states;
    uint64_t *table; /* of first lines by key, each plus 1 */
    uint64_t table_size;
    char *gathered; /* room for one line */
    Effects effects;
    uint64_t multiplying_ns;
} Job;

typedef struct {
    uint64_t start, end; /* the lines of the call that it covers */
    uint64_t count, capacity;
    char *lines, *products;
} Panel;

static inline void copy_elements(Line to, Line from, uint64_t count, size_t size) {
    for (uint64_t i = 0; i < count; i++) {
        memcpy((char *)to.start + (int64_t)i * to.step, from.start + (int64_t)i * from.step, size);
    }
}

static void copy_line(Line to, Line from, uint64_t count, size_t size) {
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

static Line line_of(const Job *job, uint64_t index) {
    return line_at(&job->request->call->operands[job->plan->varying], job->plan->varying, index);
}

static void sort_line(Job *job, WideDigest fixed_key, uint64_t index) {
    const Call *call = job->request->call;
    Line line = line_of(job, index);
    if (line.step != (int64_t)job->size) {
        copy_line((Line){job->gathered, (int64_t)job->size}, line, call->shape.k, job->size);
        line.start = job->gathered;
    }
    Operand view = {.data = line.start,
                    .lines = 1,
                    .length = call->shape.k,
                    .precision = call->routine.precision};
    LineState *state = &job->states[index];
    *state = (LineState){.key = key_of_line(fixed_key, job->request->vectors->wide_hash(&view))};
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
            copy_line((Line){panel->lines + panel->count++ * job->line_bytes, (int64_t)job->size},
                      line_of(job, panel->end), job->request->call->shape.k, job->size);
        }
    }
}

static void multiply_panel(Job *job, const Panel *panel) {
    const Request *request = job->request;
    const Call *call = request->call;
    const Operand *fixed = &call->operands[other_factor(job->plan->varying)];
    uint64_t start = clock_ns();
    invoke_gemm(request->spelling, request->function,
                &(OwnProduct){.shape = {job->out_bytes / job->size, call->shape.k, panel->count},
                              .alpha = call->alpha,
                              .transposes_a = fixed->by_rows == (job->plan->varying == ROLE_RHS),
                              .a = fixed->data,
                              .a_stride = fixed->stride,
                              .b = panel->lines,
                              .out = panel->products});
    job->multiplying_ns += clock_ns() - start;
}

#define DEFINE_ADD_SCALED(name, Real)                                                              \
    static void name(Line out, const char *product, uint64_t count, size_t parts, Scalar scalar) { \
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
    const Call *call = job->request->call;
    const Operand *out = &call->operands[ROLE_OUT];
    uint64_t width = job->out_bytes / job->size;
    bool is_single = scalar_size(out->precision) == sizeof(float);
    do {
        Line line = line_at(out, job->plan->varying, index);
        if (out->access == ACCESS_WRITTEN) {
            copy_line(line, (Line){product, (int64_t)job->size}, width, job->size);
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
    const Request *request = job->request;
    Facts facts = {.bytes = job->out_bytes,
                   .ns = ledger_expected_ns(request->ledger, request->call) / job->count};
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
    job->effects.flags |= effects.flags;
    job->effects.error_number = effects.error_number;
    if (job->fresh_count == job->count && panel->end == job->count) {
        ledger_note_time(job->request->ledger, job->request->call, job->multiplying_ns);
    }
    /* A line that overflowed must raise that flag again. */
    if (job->plan->expects_returns &&
        !(effects.flags & ~(FloatFlags)(FLAGS_INEXACT | FLAGS_TINY))) {
        keep_panel(job, panel);
    }
}

static bool serve_panels(Job *job) {
    uint64_t most = PANEL_BYTES / (job->line_bytes + job->out_bytes);
    Panel panel = {.capacity = nonzero(job->fresh_count < most ? job->fresh_count : most)};
    panel.lines = scratch_new(panel.capacity * (job->line_bytes + job->out_bytes));
    if (!panel.lines) {
        return false;
    }
    panel.products = panel.lines + panel.capacity * job->line_bytes;
    while (panel.end < job->count) {
        fill_panel(job, &panel);
        serve_panel(job, &panel);
    }
    scratch_free(panel.lines);
    return true;
}

static bool start_job(Job *job, const Request *request, const LinePlan *plan) {
    const Call *call = request->call;
    size_t size = element_size(call->routine.precision);
    uint64_t count = count_lines(call, plan->varying);
    *job = (Job){.request = request,
                 .plan = plan,
                 .count = count,
                 .size = size,
                 .line_bytes = call->shape.k * size,
                 .out_bytes = count_lines(call, other_factor(plan->varying)) * size,
                 .multiplies_all = request->ledger->ns_per_kiloflop == 0,
                 .table_size = 2 * count};
    job->states = scratch_new(count * sizeof(LineState) + job->table_size * sizeof *job->table +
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
    scratch_free(job->states);
    slow_path_leave(slow_path);
}

LineOutcome lines_serve(Keys *keys, const LinePlan *plan) {
    Job job;
    if (!start_job(&job, keys->request, plan)) {
        return (LineOutcome){.is_misled = true};
    }
    WideDigest fixed_key = key_of_fixed_factor(keys, other_factor(plan->varying));
    for (uint64_t i = 0; i < job.count; i++) {
        sort_line(&job, fixed_key, i);
    }
    LineOutcome outcome = {.skipped = job.count - job.fresh_count};
    Stakes stakes = plan->stakes;
    stakes.saved_ns =
        ledger_expected_ns(job.request->ledger, job.request->call) / job.count * outcome.skipped;
    /* Lines that are mostly zero have equal probes. */
    outcome.is_misled = !job.multiplies_all && !plan->expects_returns && !stakes_may_pay(stakes);
    outcome.is_written = (plan->expects_returns || stakes_may_pay(stakes)) && serve_panels(&job);
    outcome.effects = job.effects;
    outcome.multiplying_ns = job.multiplying_ns;
    finish_job(&job);
    return outcome;
}
