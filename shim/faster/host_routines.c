#include "shim/faster/host_routines.h"

#include "shim/blas/reader.h"
#include "shim/cache/store.h"

#include <stdlib.h>

Matrix matrix_new(int64_t rows, int64_t columns, Precision precision) {
    Matrix a = matrix_at(NULL, rows, columns, precision);
    a.data = buffer_new(matrix_bytes(a));
    return a;
}

Matrix matrix_clone(Matrix source) {
    Matrix copy = matrix_new(source.rows, source.columns, source.precision);
    if (copy.data) {
        matrix_copy(copy, source);
    }
    return copy;
}

bool matrix_is_finite(const FasterCall *job, Matrix a) {
    a = a.row_step == 1 && (a.rows > 1 || a.column_step != 1) ? a : transpose(a);
    bool is_packed = a.column_step == a.rows;
    int64_t numbers = (is_packed ? a.rows * a.columns : a.rows) << is_complex(a.precision);
    for (int64_t column = 0; column < (is_packed ? 1 : a.columns); column++) {
        if (!job->library->kernels->are_finite(element_at(a, 0, column), numbers)) {
            return false;
        }
    }
    return true;
}

bool call_routine(const FasterCall *job, Family family, const Value *values) {
    Callable routine = sibling_routine(&job->library->siblings, family);
    return routine.function && invoke(routine, false, values) == 0;
}

static Value letter_for(char letter, Precision precision) {
    return (Value){.letter = (char)(letter == 'C' && !is_complex(precision) ? 'T' : letter)};
}

bool host_gemm(const FasterCall *job, char trans, Matrix a, Matrix b, double beta, Matrix c) {
    return call_routine(job, FAMILY_GEMM,
                        (const Value[]){letter_for(trans, c.precision),
                                        {.letter = 'N'},
                                        {.integer = c.rows},
                                        {.integer = c.columns},
                                        {.integer = b.rows},
                                        {.scalar = scalar_of(1, c.precision)},
                                        MATRIX_VALUES(a),
                                        MATRIX_VALUES(b),
                                        {.scalar = scalar_of(beta, c.precision)},
                                        MATRIX_VALUES(c)});
}

bool host_add_gram(const FasterCall *job, Matrix a, Matrix c) {
    Value one = {.scalar = scalar_of(1, c.precision)};
    return call_routine(job, is_complex(c.precision) ? FAMILY_HERK : FAMILY_SYRK,
                        (const Value[]){{.letter = 'U'},
                                        letter_for('C', c.precision),
                                        {.integer = c.rows},
                                        {.integer = a.rows},
                                        one,
                                        MATRIX_VALUES(a),
                                        one,
                                        MATRIX_VALUES(c)});
}

bool host_apply_triangle(const FasterCall *job, Family family, const char letters[3], Matrix a,
                         Matrix b) {
    return call_routine(job, family,
                        (const Value[]){{.letter = letters[0]},
                                        {.letter = letters[1]},
                                        letter_for(letters[2], b.precision),
                                        {.letter = 'N'},
                                        {.integer = b.rows},
                                        {.integer = b.columns},
                                        {.scalar = scalar_of(1, b.precision)},
                                        MATRIX_VALUES(a),
                                        MATRIX_VALUES(b)});
}

/* Of elements, of real numbers and of integers. */
enum { WORK_SPACES = 3 };

typedef struct {
    Value *places[WORK_SPACES]; /* where each goes among the arguments */
    size_t sized_count;         /* of the first few, whose size follows them */
    int64_t least_sizes[WORK_SPACES];
} WorkPlan;

static void place_work(const WorkPlan *plan, size_t index, const void *data, int64_t size) {
    plan->places[index][0].array = data;
    if (index < plan->sized_count) {
        plan->places[index][1].integer = size;
    }
}

/* A float may have rounded the size down. */
static int64_t size_in(const uint64_t *answer, Precision precision) {
    return (int64_t)(load_scalar((const char *)answer, precision) * (1 + 1e-6)) + 1;
}

static bool call_with_work(const FasterCall *job, Family family, Value *values, WorkPlan plan) {
    Precision precision = job->call->routine.precision;
    uint64_t answers[WORK_SPACES][2] = {{0}};
    for (size_t i = 0; i < WORK_SPACES; i++) {
        place_work(&plan, i, answers[i], -1);
    }
    bool is_answered = call_routine(job, family, values);
    for (size_t i = 0; i < WORK_SPACES; i++) {
        place_work(&plan, i, NULL, 0);
    }
    if (!is_answered) {
        return false;
    }
    const int64_t asked[] = {size_in(answers[0], precision), size_in(answers[1], precision),
                             load_integer(answers[2], job->dialect)};
    const size_t units[] = {element_size(precision), scalar_size(precision), sizeof(int64_t)};
    size_t starts[WORK_SPACES + 1] = {0};
    for (size_t i = 0; i < WORK_SPACES; i++) {
        plan.least_sizes[i] = most(plan.least_sizes[i], asked[i]);
        starts[i + 1] =
            starts[i] +
            ((size_t)plan.least_sizes[i] * units[i] / BUFFER_ALIGNMENT + 1) * BUFFER_ALIGNMENT;
    }
    char *work = plan.least_sizes[0] <= INT32_MAX ? buffer_new(starts[WORK_SPACES]) : NULL;
    for (size_t i = 0; work && i < WORK_SPACES; i++) {
        place_work(&plan, i, work + starts[i], plan.least_sizes[i]);
    }
    bool is_done = work && call_routine(job, family, values);
    free(work);
    return is_done;
}

bool host_syevd(const FasterCall *job, char jobz, char uplo, Matrix a, void *values) {
    Value all[12] = {{.letter = jobz},
                     {.letter = uplo},
                     {.integer = a.rows},
                     MATRIX_VALUES(a),
                     {.array = values}};
    return call_with_work(job, FAMILY_SYEVD, all, (WorkPlan){{all + 6, all + 8, all + 10}, 3, {0}});
}

bool host_gesdd(const FasterCall *job, char jobz, Matrix a, void *values, Matrix u, Matrix vt) {
    Value all[14] = {{.letter = jobz}, {.integer = a.rows}, {.integer = a.columns},
                     MATRIX_VALUES(a), {.array = values},   MATRIX_VALUES(u),
                     MATRIX_VALUES(vt)};
    int64_t side = least(a.rows, a.columns);
    int64_t reals = side * (7 + most(5 * side, 2 * most(a.rows, a.columns) + 2 * side));
    return call_with_work(job, FAMILY_GESDD, all,
                          (WorkPlan){{all + 10, all + 12, all + 13},
                                     1,
                                     {0, is_complex(a.precision) * reals, 8 * side}});
}

bool host_gelsd(const FasterCall *job, Matrix a, Matrix b, void *values, Scalar rcond, void *rank) {
    Value all[14] = {{.integer = a.rows}, {.integer = a.columns}, {.integer = b.columns},
                     MATRIX_VALUES(a),    MATRIX_VALUES(b),       {.array = values},
                     {.scalar = rcond},   {.array = rank}};
    return call_with_work(job, FAMILY_GELSD, all,
                          (WorkPlan){{all + 10, all + 12, all + 13}, 1, {0}});
}

int64_t least_svd_work(const Call *call) {
    int64_t shorter = least((int64_t)call->shape.m, (int64_t)call->shape.k);
    int64_t longer = most((int64_t)call->shape.m, (int64_t)call->shape.k);
    const char *jobs = call->flags.letters;
    if (traits_of(call->routine)->solves) {
        return INT64_MAX; /* it depends on the library's block sizes */
    }
    if (has_faster_twin(call->routine) || jobs[0] == 'N') {
        return is_complex(call->routine.precision)
                   ? 2 * shorter + longer
                   : most(3 * shorter + longer,
                          (has_faster_twin(call->routine) ? 5 : 10) * shorter);
    }
    return shorter * (is_complex(call->routine.precision) ? shorter + 3 : 4 * shorter + 7);
}
