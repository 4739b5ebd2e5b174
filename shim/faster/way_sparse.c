/* A gemm with a factor that is nearly all zeros, such as a diagonal or a permutation matrix, from a
 * list of its other elements. */
#include "core/base/mix.h"
#include "core/call/region.h"
#include "shim/cache/store.h"
#include "shim/faster/host_routines.h"

#include <stdlib.h>

enum {
    LEAST_SIDE = 32,
    PROBES = 24,
    MOST_PROBED_NONZEROS = 5,
    DENSEST_ONE_IN = 6,
    FIRST_TERMS = 4096,
    /* What it costs, in cycles. */
    START_CYCLES = 12000,
    SCANNED_BYTES_PER_CYCLE = 4,
    MOVED_BYTES_PER_CYCLE = 2,
    TERM_CYCLES = 80,
    SUMMED_BYTES_PER_CYCLE = 12,
};

/* The product with the sparse factor as `a`, and how many non-zeros that can have and still gain.
 */
typedef struct {
    Product product;
    int64_t library_cycles, fixed_cycles, nonzero_cycles;
    int64_t most_nonzeros;
} SparsePlan;

static bool seems_sparse(Matrix a) {
    int nonzeros = 0;
    for (uint64_t i = 1; i <= PROBES && nonzeros <= MOST_PROBED_NONZEROS; i++) {
        uint64_t bits = scramble(i);
        nonzeros += !element_is_zero(a, (int64_t)((uint32_t)bits * (uint64_t)a.rows >> 32),
                                     (int64_t)((bits >> 32) * (uint64_t)a.columns >> 32));
    }
    return nonzeros <= MOST_PROBED_NONZEROS;
}

static SparsePlan plan_side(const FasterCall *job, Role role) {
    SparsePlan plan = {role == ROLE_LHS ? job->product : transposed_product(&job->product),
                       .most_nonzeros = -1};
    const Product *product = &plan.product;
    Precision precision = product->c.precision;
    int64_t elements = product->a.rows * product->a.columns;
    if (!seems_sparse(product->a)) {
        return plan;
    }
    uint64_t rate = job->library->weaknesses.flops_per_cycle * library_threads(job->library);
    plan.library_cycles =
        (int64_t)(job->call->flops * scalar_size(precision) / sizeof(double) / rate);
    plan.fixed_cycles =
        START_CYCLES +
        (int64_t)(matrix_bytes(product->a) / SCANNED_BYTES_PER_CYCLE +
                  (matrix_bytes(product->b) + matrix_bytes(product->c)) / MOVED_BYTES_PER_CYCLE);
    int64_t row_bytes = product->c.columns * (int64_t)element_size(precision);
    plan.nonzero_cycles = (TERM_CYCLES + (row_bytes + PANEL_BYTES) / SUMMED_BYTES_PER_CYCLE)
                          << is_complex(precision);
    int64_t spare_cycles = plan.library_cycles * NO_GAIN / LEAST_SPEEDUP - plan.fixed_cycles;
    if (job->is_forced || spare_cycles > 0) {
        plan.most_nonzeros =
            job->is_forced ? elements
                           : least(elements / DENSEST_ONE_IN, spare_cycles / plan.nonzero_cycles);
    }
    return plan;
}

static SparsePlan better_plan(const FasterCall *job) {
    SparsePlan left = plan_side(job, ROLE_LHS);
    SparsePlan right = plan_side(job, ROLE_RHS);
    return right.most_nonzeros > left.most_nonzeros ? right : left;
}

static Speedup speedup_with(const SparsePlan *plan, int64_t nonzeros) {
    return (Speedup)most(1, NO_GAIN * plan->library_cycles /
                                (plan->fixed_cycles + nonzeros * plan->nonzero_cycles));
}

typedef struct {
    Term *items;
    int64_t count, capacity;
} Terms;

static bool add_term(Terms *terms, Term term) {
    if (terms->count == terms->capacity) {
        terms->capacity = most(FIRST_TERMS, 4 * terms->capacity);
        Term *grown = buffer_new((uint64_t)terms->capacity * sizeof term);
        if (grown && terms->items) {
            memcpy(grown, terms->items, (size_t)terms->count * sizeof term);
        }
        free(terms->items);
        terms->items = grown;
    }
    if (terms->items) {
        terms->items[terms->count++] = term;
    }
    return terms->items != NULL;
}

/* A complex one is two terms: the panel has each row of b, and then i times that row. */
static bool add_terms(Terms *terms, const Product *product, int64_t row, int64_t column) {
    Precision precision = product->a.precision;
    Number value = number_of(product->alpha, precision) * element_of(product->a, row, column);
    double most_value = scalar_size(precision) == sizeof(float) ? __FLT_MAX__ : __DBL_MAX__;
    uint32_t panel_row = (uint32_t)column << is_complex(precision);
    return magnitude_of(value) <= most_value &&
           add_term(terms, (Term){__real__ value, (uint32_t)row, panel_row}) &&
           (!is_complex(precision) ||
            add_term(terms, (Term){__imag__ value, (uint32_t)row, panel_row + 1}));
}

/* Counts the non-zeros, and lists them unless `terms` is NULL. -1 for one that is not finite, or
 * for too many. A factor that starts far denser than it may be is given up on within a few lines.
 */
static int64_t scan(const FasterCall *job, const SparsePlan *plan, Terms *terms) {
    Matrix a = plan->product.a;
    bool is_flipped = a.row_step != 1;
    Matrix lines = is_flipped ? transpose(a) : a;
    int shift = is_complex(a.precision);
    int64_t nonzeros = 0;
    for (int64_t line = 0; line < lines.columns; line++) {
        for (int64_t at = 0;; at++, nonzeros++) {
            at += job->library->kernels->skip_zeros(element_at(lines, at, line), (lines.rows - at)
                                                                                     << shift) >>
                  shift;
            if (at == lines.rows) {
                break;
            }
            if (terms &&
                !add_terms(terms, &plan->product, is_flipped ? line : at, is_flipped ? at : line)) {
                return -1;
            }
        }
        int64_t in_proportion = plan->most_nonzeros * (line + 1) / lines.columns;
        int64_t head_start = least(8 * lines.rows, plan->most_nonzeros / 8);
        if (nonzeros > least(plan->most_nonzeros, 2 * in_proportion + head_start) &&
            !job->is_forced) {
            return -1;
        }
    }
    return nonzeros;
}

static Speedup plan_sparse(const FasterCall *job) {
    Shape shape = job->call->shape;
    bool is_large = shape.m >= LEAST_SIDE / 4 && shape.n >= LEAST_SIDE / 4 &&
                    shape.k >= LEAST_SIDE && job->call->flops > 16 * (uint64_t)START_CYCLES * 4;
    if (!(is_large || job->is_forced) || (shape.m | shape.n | shape.k) >> 30 ||
        job->call->beta.bits[1] != 0) {
        return UNSUITED;
    }
    SparsePlan plan = better_plan(job);
    if (plan.most_nonzeros < 0 || !job->is_estimate) {
        return plan.most_nonzeros < 0 ? UNSUITED : LEAST_SPEEDUP;
    }
    int64_t nonzeros = scan(job, &plan, NULL);
    return nonzeros < 0 ? UNSUITED : speedup_with(&plan, nonzeros);
}

/* A counting sort, which keeps the order within a row. */
static bool sort_by_rows(Terms *terms, int64_t rows) {
    size_t term_bytes = (size_t)terms->count * sizeof(Term);
    Term *sorted = buffer_new(term_bytes + (size_t)(rows + 1) * sizeof(int64_t));
    if (!sorted) {
        return false;
    }
    int64_t *starts = memset((char *)sorted + term_bytes, 0, (size_t)(rows + 1) * sizeof *starts);
    for (int64_t i = 0; i < terms->count; i++) {
        starts[terms->items[i].row + 1]++;
    }
    for (int64_t row = 0; row < rows; row++) {
        starts[row + 1] += starts[row];
    }
    for (int64_t i = 0; i < terms->count; i++) {
        sorted[starts[terms->items[i].row]++] = terms->items[i];
    }
    free(terms->items);
    terms->items = sorted;
    return true;
}

static void fill_panel(Matrix panel, Matrix columns) {
    Matrix rows = submatrix(panel, 0, 0, columns.rows, columns.columns);
    rows.row_step <<= is_complex(panel.precision);
    matrix_copy(rows, columns);
    for (int64_t row = 0; is_complex(panel.precision) && row < rows.rows; row++) {
        for (int64_t column = 0; column < rows.columns; column++) {
            Number value = element_of(rows, row, column);
            set_element(panel, 2 * row + 1, column,
                        __builtin_complex(-__imag__ value, __real__ value));
        }
    }
}

static bool multiply(const FasterCall *job, const Product *product, const Terms *terms) {
    Matrix b = product->b;
    int64_t width = PANEL_BYTES / (int64_t)element_size(b.precision);
    Matrix panel = transpose(matrix_new(width, b.rows << is_complex(b.precision), b.precision));
    for (int64_t first = 0; panel.data && first < b.columns; first += width) {
        int64_t count = least(width, b.columns - first);
        if (count < width) {
            matrix_clear(panel);
        }
        fill_panel(panel, submatrix(b, 0, first, b.rows, count));
        job->library->kernels->multiply_panel(
            &(PanelProduct){terms->items, terms->items + terms->count, panel.data,
                            submatrix(product->c, 0, first, product->c.rows, count),
                            __real__ number_of(product->beta, b.precision)});
    }
    free(panel.data);
    return panel.data != NULL;
}

/* 0 times Inf is NaN, so the other factor is read whole too. */
static bool serve_sparse(FasterCall *job) {
    SparsePlan plan = better_plan(job);
    Terms terms = {0};
    int64_t nonzeros = scalars_are_finite(job) ? scan(job, &plan, &terms) : -1;
    bool is_served = nonzeros >= 0 && matrix_is_finite(job, plan.product.b) &&
                     sort_by_rows(&terms, plan.product.a.rows) &&
                     multiply(job, &plan.product, &terms);
    job->speedup = is_served ? speedup_with(&plan, nonzeros) : job->speedup;
    free(terms.items);
    return is_served;
}

const FasterWay way_sparse = {SERVICE_SPARSE, plan_sparse, serve_sparse,
                              .verify = verify_rounded_product};
