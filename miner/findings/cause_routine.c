/* Routines that are too general for their operands, or have a faster twin. */
#include "core/call/cost.h"
#include "miner/findings/causes.h"

/* Of the checked time, what must have a pattern. A line has one remedy for all of its calls. */
static const double NEARLY_ALL = 0.9;
static const double LEAST_SAVED = 0.2; /* the model is no finer */
enum {
    LEAST_ORDER = 64,
    BLOCK_CYCLES = 20000, /* to cut a block out, and to call for it from an interpreter */
    CONVERSION_CYCLES = 16,
    SPARSE_CALL_CYCLES = 15000, /* that an interpreter's sparse type adds to each product */
    SCALAR_COPY_CYCLES = 1,
    GEMV_PASSES = 3, /* with few columns, a gemv is that much slower than a pass */
};

const PatternCalls *calls_with_pattern(const Site *site, KindId kind) {
    const Patterns *patterns = &site->patterns;
    const PatternCalls *calls[KIND_COUNT] = {
        [KIND_SYMMETRIC_EIGEN] = &patterns->symmetric,
        [KIND_DEFINITE_SOLVE] = &patterns->positive,
        [KIND_TRIANGULAR_SOLVE] = &patterns->with[PATTERN_TRIANGULAR],
        [KIND_DIAGONAL_MATRIX] = &patterns->with[PATTERN_DIAGONAL],
        [KIND_BANDED_SOLVE] = &patterns->with[PATTERN_BANDED],
        [KIND_TRIDIAGONAL_EIGEN] = &patterns->with[PATTERN_BANDED],
        [KIND_BLOCK_DIAGONAL] = &patterns->with[PATTERN_BLOCKS],
        [KIND_SPARSE] = &patterns->with[PATTERN_SPARSE],
    };
    return calls[kind];
}

static double flops_of(Routine routine, Cost cost) {
    return (double)cost_in_flops(cost, routine.precision);
}

/* A factor that keeps changing has to be converted for each call. */
static double conversions_per_call(const Site *site, Role role) {
    double seen = (double)site->tally.fingerprinted_calls;
    double versions = (double)site->versions[role].count;
    return 2 * versions > seen ? 1 : versions / (double)tally_working_calls(&site->tally);
}

static Work sparse_work(const Site *site, const PatternCalls *calls) {
    Shape shape = calls->shape;
    double vectors = (double)(calls->role == ROLE_LHS ? shape.n : shape.m);
    double elements =
        (double)role_rows(shape, calls->role) * (double)role_columns(shape, calls->role);
    double per_element = is_complex(site->routine.precision) ? 4 : 1.5;
    return (Work){.cycles = (double)calls->extent * per_element * (vectors + 1) +
                            (stack_is_interpreted(&site->stack) ? SPARSE_CALL_CYCLES : 0) +
                            pass_cycles(site->routine, 2 * (double)shape.m * (double)shape.n) +
                            CONVERSION_CYCLES * elements * conversions_per_call(site, calls->role)};
}

static Work block_work(Routine routine, const PatternCalls *calls) {
    double blocks = (double)calls->shape.m / (double)calls->extent;
    Work one = tuned_work(routine, (Shape){calls->extent, calls->extent, calls->shape.n},
                          (double)calls->flops / pow(blocks, calls->shape.n > 1 ? 2 : 3));
    return (Work){.flops = blocks * one.flops,
                  .cycles = blocks * (one.shared_cycles + one.cycles + BLOCK_CYCLES)};
}

/* R and Octave have none. */
static bool has_tridiagonal_solver(const Site *site) {
    return !stack_is_interpreted(&site->stack) || frame_is_python(site->stack.frames);
}

/* False where the routine gains nothing from the pattern. */
static bool remedy_work(const Site *site, KindId kind, const PatternCalls *calls, Work *work) {
    Routine routine = site->routine;
    const RoutineTraits *traits = traits_of(routine);
    uint64_t order = calls->shape.m;
    double flops = (double)calls->flops;
    double width = (double)calls->extent;
    double pass = pass_cycles(routine, (double)order * (double)(order + calls->shape.n));
    bool has_two_matrices = traits->iterates && calls->shape.n > 0;
    switch (kind) {
    case KIND_SYMMETRIC_EIGEN: {
        uint64_t vectors = finds_vectors(routine, calls->shape, flops) ? order : 0;
        *work = tuned_work((Routine){FAMILY_SYEVD, routine.precision}, calls->shape,
                           flops_of(routine, symmetric_eigen_cost(order, vectors)));
        return traits->spectrum == SPECTRUM_GENERAL && !has_two_matrices;
    }
    case KIND_DEFINITE_SOLVE:
        *work = tuned_work(routine, calls->shape, flops - flops_of(routine, cholesky_cost(order)));
        work->cycles /= 2;
        return traits->problem == PROBLEM_GENERAL;
    case KIND_TRIANGULAR_SOLVE:
        *work = (Work){flops_of(routine, triangular_cost(order, calls->shape.n)), .cycles = pass};
        return traits->problem == PROBLEM_GENERAL;
    case KIND_DIAGONAL_MATRIX:
        *work = (Work){.cycles = pass};
        return !has_two_matrices;
    case KIND_BANDED_SOLVE:
        *work = (Work){.cycles = pass + (double)order * (width + 8) *
                                            (width + 3 * (double)calls->shape.n)};
        return !traits->iterates;
    case KIND_TRIDIAGONAL_EIGEN:
        /* The reduction goes, and the product that undoes it. */
        *work = tuned_work(routine, calls->shape, flops);
        *work = (Work){work->flops / 3, .cycles = work->cycles / 2};
        return traits->spectrum == SPECTRUM_SYMMETRIC && !has_two_matrices && width == 1 &&
               !is_complex(routine.precision) && has_tridiagonal_solver(site);
    case KIND_BLOCK_DIAGONAL:
        *work = block_work(routine, calls);
        return !has_two_matrices;
    default:
        *work = sparse_work(site, calls);
        return true;
    }
}

/* A library may be slower than the model, and the remedy with it; or as fast as the remedy. */
static double time_after(double ns, double modelled_ns, double remedy_ns) {
    return fmax(remedy_ns, ns * ratio(remedy_ns, modelled_ns));
}

static Cause pattern_cause(const Site *site, const Machine *machine, KindId kind, double ns) {
    const PatternCalls *calls = calls_with_pattern(site, kind);
    Work work;
    if (!calls || calls->calls == 0 || calls->ns < NEARLY_ALL * site->patterns.checked.ns ||
        !remedy_work(site, kind, calls, &work)) {
        return (Cause){0};
    }
    double threads = (double)site->threads;
    double modelled_ns = tuned_ns(site->routine, &site->shapes, machine, threads);
    double kept =
        work_ns(work, machine, threads) /
        work_ns(tuned_work(site->routine, calls->shape, (double)calls->flops), machine, threads);
    Cause cause = cause_leaving(kind, ns, time_after(ns, modelled_ns, kept * modelled_ns));
    cause.share *= share_of(calls->ns, site->patterns.checked.ns);
    return cause;
}

/* The calls as another routine would make them, or with other FLOPs. */
static Cause shape_cause(const Site *site, const Machine *machine, KindId kind, double ns) {
    Routine routine = site->routine;
    double threads = (double)site->threads;
    double saved_ns = 0;
    for (size_t i = 0; i < site->shapes.count; i++) {
        const CountRecord *calls = &site->shapes.items[i];
        Shape shape = calls->shape;
        double flops = ratio((double)calls->flops, (double)calls->calls);
        double thin_flops = flops_of(routine, svd_cost(shape.m, shape.k, 'S', 'S'));
        Work work = tuned_work(routine, shape, flops);
        Work remedy = work;
        if (kind == KIND_SLOW_DRIVER && shape.m >= LEAST_ORDER && shape.k >= LEAST_ORDER) {
            remedy =
                tuned_work((Routine){traits_of(routine)->fastest, routine.precision}, shape, flops);
        } else if (kind == KIND_FULL_SVD && !calls->varying && flops > 1.5 * thin_flops) {
            remedy = tuned_work(routine, shape, thin_flops);
        }
        saved_ns += (double)calls->calls *
                    (work_ns(work, machine, threads) - work_ns(remedy, machine, threads));
    }
    double modelled_ns = tuned_ns(routine, &site->shapes, machine, threads);
    return cause_leaving(kind, ns, time_after(ns, modelled_ns, modelled_ns - saved_ns));
}

/* Both remedies are one pass over adjacent elements. A fill takes away only the library's scalar
 * loop: the rest of its time, such as the faults of fresh pages, stays. */
static Cause walk_cause(const Site *site, const Machine *machine, Walk walk, KindId kind) {
    const WalkTally *calls = &site->walks[walk];
    double length = ratio(calls->elements, calls->calls);
    double cycle_ns = work_ns((Work){.cycles = 1}, machine, 1);
    double pass_ns = calls->calls * pass_cycles(site->routine, length) * cycle_ns;
    double loop_ns = calls->elements * SCALAR_COPY_CYCLES * cycle_ns;
    Cause cause = cause_leaving(kind, calls->ns,
                                walk == WALK_FILL ? fmax(pass_ns, calls->ns - loop_ns)
                                                  : GEMV_PASSES * pass_ns);
    cause.share *= cause.share < LEAST_SAVED ? 0 : share_of(calls->ns, (double)site->tally.ns);
    return cause;
}

static Cause better_of(Cause a, Cause b) {
    return b.share > a.share ? b : a;
}

Cause find_better_routine(const Site *site, const Mining *mining, double ns) {
    const Machine *machine = &mining->surroundings.machine;
    const RoutineTraits *traits = traits_of(site->routine);
    if (stack_is_inside_lapack(&site->stack)) {
        return (Cause){0};
    }
    if (is_timed_only(site->routine)) {
        return better_of(walk_cause(site, machine, WALK_FILL, KIND_FILL),
                         walk_cause(site, machine, WALK_COLUMNS, KIND_COLUMN_DOTS));
    }
    Cause best = {0};
    for (KindId kind = 0; kind < KIND_COUNT && site->patterns.checked.calls > 0; kind++) {
        best = better_of(best, pattern_cause(site, machine, kind, ns));
    }
    if (has_faster_twin(site->routine)) {
        best = better_of(best, shape_cause(site, machine, KIND_SLOW_DRIVER, ns));
    }
    if (traits->spectrum == SPECTRUM_SINGULAR && !traits->solves) {
        best = better_of(best, shape_cause(site, machine, KIND_FULL_SVD, ns));
    }
    return best.share >= LEAST_SAVED ? best : (Cause){0};
}
