#include "miner/analysis/time/model.h"

#include "core/cache/costs.h"

#include <math.h>

static const double PRODUCT_EFFICIENCY = 0.85, FACTORING_EFFICIENCY = 0.7;
static const double ITERATION_EFFICIENCY = 2.5; /* the nominal counts are of slower algorithms */
static const double THREAD_SCALING = 0.85;      /* n cores are n to this power as fast */
enum { CALL_CYCLES = 300, CACHED_BYTES = 1 << 20, PANEL_CYCLES = 12, REFLECTOR_CYCLES = 36 };

double usable_cores(const Machine *machine) {
    return fmax(1, fmin(usable_processors(machine),
                        (double)machine->processors / (machine->shares_cores ? 2 : 1)));
}

double work_ns(Work work, const Machine *machine, double threads) {
    double cycle_ns = 1000 / (double)machine->cycles_per_us;
    double shared_ns =
        1000 * work.flops / (double)machine->flops_per_us + work.shared_cycles * cycle_ns;
    double useful = shared_ns * DOUBLE_FLOPS_PER_NS / FLOPS_PER_THREAD / 4;
    double cores = fmax(1, fmin(fmin(threads, usable_cores(machine)), useful));
    return shared_ns / pow(cores, THREAD_SCALING) + work.cycles * cycle_ns;
}

double pass_cycles(Routine routine, double elements) {
    double bytes = elements * (double)element_size(routine.precision);
    return bytes / (bytes <= CACHED_BYTES ? 16 : 6);
}

static double cube_of(Shape shape) {
    return (double)shape.m * (double)shape.k * fmin((double)shape.m, (double)shape.k);
}

bool finds_vectors(Routine routine, Shape shape, double flops) {
    double per_cube = flops / (is_complex(routine.precision) ? 4 : 1) / cube_of(shape);
    Spectrum spectrum = traits_of(routine)->spectrum;
    return traits_of(routine)->solves || per_cube > (spectrum == SPECTRUM_GENERAL ? 15 : 5);
}

/* Cycles for each cube of the order, and for each element. */
typedef struct {
    double reduction, iteration, rotations, element;
} IterationCycles;

static Work iteration_work(Routine routine, Shape shape, double flops) {
    static const IterationCycles CYCLES[] = {
        [SPECTRUM_SYMMETRIC] = {.reduction = 0.14, .rotations = 2.1, .element = 170},
        [SPECTRUM_GENERAL] = {.iteration = 1.2, .element = 800},
        [SPECTRUM_SINGULAR] = {.reduction = 0.48, .rotations = 4.5, .element = 200},
    };
    const RoutineTraits *traits = traits_of(routine);
    const IterationCycles *cycles = &CYCLES[traits->spectrum];
    double width = (double)element_size(routine.precision) / sizeof(double);
    double side = fmin((double)shape.m, (double)shape.k);
    bool rotates = has_faster_twin(routine) && finds_vectors(routine, shape, flops);
    /* A tall matrix is first reduced by QR, which is quicker. */
    double square = side * side;
    double beyond = (double)shape.m * (double)shape.k - square;
    return (Work){flops / ITERATION_EFFICIENCY, width * cycles->reduction * cube_of(shape),
                  width * (cycles->iteration + (rotates ? cycles->rotations : 0)) * square * side +
                      cycles->element * square + REFLECTOR_CYCLES * beyond};
}

Work tuned_work(Routine routine, Shape shape, double flops) {
    const RoutineTraits *traits = traits_of(routine);
    double matrix = (double)shape.m * (double)shape.k;
    double elements = matrix + (double)(shape.m + shape.k) * (double)shape.n;
    Work work = {flops / PRODUCT_EFFICIENCY, pass_cycles(routine, elements), 0};
    if (traits->iterates) {
        work = iteration_work(routine, shape, flops);
    } else if (!is_product(routine)) {
        bool reflects = traits->problem == PROBLEM_LEAST_SQUARES;
        work.flops = flops / FACTORING_EFFICIENCY;
        work.cycles = traits->factors ? matrix * (reflects ? REFLECTOR_CYCLES : PANEL_CYCLES) : 0;
    }
    work.flops *= (double)scalar_size(routine.precision) / sizeof(double);
    work.cycles += CALL_CYCLES;
    return work;
}

double tuned_ns(Routine routine, const ShapeCounts *shapes, const Machine *machine,
                double threads) {
    double ns = 0;
    for (size_t i = 0; i < shapes->count; i++) {
        const CountRecord *calls = &shapes->items[i];
        double count = fmax(1, (double)calls->calls);
        ns += count * work_ns(tuned_work(routine, calls->shape, (double)calls->flops / count),
                              machine, threads);
    }
    return ns;
}
