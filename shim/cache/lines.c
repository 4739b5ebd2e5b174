#include "shim/cache/lines.h"

#include "shim/blas/invoke.h"
#include "shim/cache/scratch.h"
#include "shim/cache/store.h"
#include "shim/host/clock.h"
#include "shim/host/slow_path.h"

typedef struct {
    WideDigest key;
    uint64_t first; /* the earliest line of the call that equals it */
    Result *kept;   /* these two are set for such a first one */
    uint64_t place; /* among those that are multiplied */
} LineState;

typedef struct {
    const Request *request;
    Role varying;
    uint64_t count;
    size_t size;                    /* of an element */
    uint64_t line_bytes, out_bytes; /* of a line, and of its result */
    bool multiplies_all;            /* so as to learn how long the plain call takes */
    LineState *states;
    uint64_t *table; /* of first lines by key, each plus 1 */
    uint64_t table_size;
    uint64_t fresh_count;
    char *fresh; /* those lines, packed */
    char *products;
} Job;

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

static void sort_line(Job *job, WideDigest fixed_key, uint64_t index) {
    const Call *call = job->request->call;
    Line line = line_at(&call->operands[job->varying], job->varying, index);
    Line packed = {job->fresh + job->fresh_count * job->line_bytes, (int64_t)job->size};
    bool is_gathered = line.step != packed.step;
    if (is_gathered) {
        copy_line(packed, line, call->shape.k, job->size);
    }
    Operand view = {.data = is_gathered ? packed.start : line.start,
                    .lines = 1,
                    .length = call->shape.k,
                    .precision = call->routine.precision};
    LineState *state = &job->states[index];
    *state = (LineState){.key = key_of_line(fixed_key, job->request->vectors->wide_hash(&view))};
    state->first = find_first(job, index);
    state->kept = state->first == index ? store_find(state->key) : NULL;
    if (job->multiplies_all || (state->first == index && !state->kept)) {
        if (!is_gathered) {
            copy_line(packed, line, call->shape.k, job->size);
        }
        state->place = job->fresh_count++;
    }
}

static void multiply_fresh(const Job *job) {
    const Request *request = job->request;
    const Call *call = request->call;
    const Operand *fixed = &call->operands[other_factor(job->varying)];
    uint64_t start = clock_ns();
    invoke_gemm(
        request->spelling, request->function,
        &(OwnProduct){.shape = {job->out_bytes / job->size, call->shape.k, job->fresh_count},
                      .alpha = call->alpha,
                      .transposes_a = fixed->by_rows == (job->varying == ROLE_RHS),
                      .a = fixed->data,
                      .a_stride = fixed->stride,
                      .b = job->fresh,
                      .out = job->products});
    if (job->fresh_count == job->count) {
        ledger_note_time(request->ledger, call, clock_ns() - start);
    }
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

static const char *product_of(const Job *job, uint64_t index) {
    const LineState *first = &job->states[job->states[index].first];
    return first->kept ? first->kept->block : job->products + first->place * job->out_bytes;
}

static void write_lines(const Job *job) {
    const Call *call = job->request->call;
    const Operand *out = &call->operands[ROLE_OUT];
    uint64_t width = job->out_bytes / job->size;
    bool is_single = scalar_size(out->precision) == sizeof(float);
    for (uint64_t i = 0; i < job->count; i++) {
        Line line = line_at(out, job->varying, i);
        if (out->access == ACCESS_WRITTEN) {
            copy_line(line, (Line){product_of(job, i), (int64_t)job->size}, width, job->size);
        } else {
            (is_single ? add_scaled_floats : add_scaled_doubles)(
                line, product_of(job, i), width, is_complex(out->precision) ? 2 : 1, call->beta);
        }
    }
}

static void keep_fresh(const Job *job, uint64_t distance) {
    const Request *request = job->request;
    Facts facts = {.bytes = job->out_bytes,
                   .ns = ledger_expected_ns(request->ledger, request->call) / job->count};
    bool has_room = true;
    for (uint64_t i = 0; i < job->count && has_room; i++) {
        if (job->states[i].first == i && !job->states[i].kept) {
            facts.key = job->states[i].key;
            Result *result = store_make_room(&facts, distance) ? result_new(&facts) : NULL;
            has_room = result != NULL;
            if (result) {
                memcpy(result->block, product_of(job, i), facts.bytes);
                store_add(result);
                result_release(result);
            }
        }
    }
}

static void finish_job(Job *job, const LinePlan *plan, Effects effects) {
    SlowPath slow_path = slow_path_enter();
    /* A line that overflowed must raise that flag again. */
    if (plan->expects_returns && !(effects.flags & ~(FloatFlags)(FLAGS_INEXACT | FLAGS_TINY))) {
        keep_fresh(job, plan->distance);
    }
    for (uint64_t i = 0; i < job->count; i++) {
        result_release(job->states[i].kept);
    }
    scratch_free(job->states);
    slow_path_leave(slow_path);
}

/* Pages of the buffers that no new line needs are never touched. */
static bool start_job(Job *job, const Request *request, Role varying) {
    const Call *call = request->call;
    size_t size = element_size(call->routine.precision);
    uint64_t count = count_lines(call, varying);
    *job = (Job){.request = request,
                 .varying = varying,
                 .count = count,
                 .size = size,
                 .line_bytes = call->shape.k * size,
                 .out_bytes = count_lines(call, other_factor(varying)) * size,
                 .multiplies_all = request->ledger->ns_per_kiloflop == 0,
                 .table_size = 2 * count};
    job->states = scratch_new(count * (sizeof(LineState) + job->line_bytes + job->out_bytes) +
                              job->table_size * sizeof *job->table);
    if (!job->states) {
        return false;
    }
    job->table = memset(job->states + count, 0, job->table_size * sizeof *job->table);
    job->fresh = (char *)(job->table + job->table_size);
    job->products = job->fresh + count * job->line_bytes;
    return true;
}

bool lines_serve(Keys *keys, const LinePlan *plan, Effects *effects, uint64_t *skipped) {
    Job job;
    if (!start_job(&job, keys->request, plan->varying)) {
        return false;
    }
    WideDigest fixed_key = key_of_fixed_factor(keys, other_factor(plan->varying));
    for (uint64_t i = 0; i < job.count; i++) {
        sort_line(&job, fixed_key, i);
    }
    effects_start();
    if (job.fresh_count > 0) {
        multiply_fresh(&job);
    }
    write_lines(&job);
    *effects = effects_finish();
    finish_job(&job, plan, *effects);
    *skipped = job.count - job.fresh_count;
    return true;
}
