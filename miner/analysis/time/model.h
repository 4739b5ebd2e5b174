/* How long would a well-tuned library take for a call, on the machine that was recorded?
 *
 * A call is so many FLOPs and so many cycles, and the machine's measured peak and clock turn those
 * into time. The counts were fitted to OpenBLAS, and hold within about a third from order 64 on. */
#ifndef OPSCOPE_MINER_ANALYSIS_TIME_MODEL_H
#define OPSCOPE_MINER_ANALYSIS_TIME_MODEL_H

#include "core/machine/machine.h"
#include "miner/analysis/structure/shapes.h"

typedef struct {
    double flops;         /* at the peak of double precision; threads share them */
    double shared_cycles; /* likewise */
    double cycles;        /* that one thread spends */
} Work;

static inline bool has_rates(const Machine *machine) {
    return machine->flops_per_us > 0 && machine->cycles_per_us > 0;
}

/* Of the processors that a program can keep busy. */
double usable_cores(const Machine *machine);

double work_ns(Work work, const Machine *machine, double threads);

/* Of one call with these nominal FLOPs. */
Work tuned_work(Routine routine, Shape shape, double flops);

/* Of all these calls. */
double tuned_ns(Routine routine, const ShapeCounts *shapes, const Machine *machine, double threads);

/* The cycles of one pass over so many elements. */
double pass_cycles(Routine routine, double elements);

/* Whether a call that iterates has been asked for vectors, by its FLOPs. */
bool finds_vectors(Routine routine, Shape shape, double flops);

#endif
