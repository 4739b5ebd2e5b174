/* Loops of calls that are too small to be efficient. */
#include "miner/findings/causes.h"

enum {
    LEAST_CALLS = 10000,
    LONGEST_CALL_CYCLES = 15000,
    RECORDING_CYCLES = 200, /* that the shim adds between two such calls */
    /* An interpreter takes longer than this from one call to the next. A compiled loop under one
     * line, as over a stack of matrices, does not. */
    LEAST_CYCLES_TO_PRODUCT = 700,
    LEAST_CYCLES_TO_LAPACK = 3000,
    /* Beyond so many times that, the time goes to the loop's other work. */
    MOST_OF_LEAST = 8,
    TIMING_CYCLES = 60, /* that a call seems longer for being timed */
};

/* A loop of the compiler's, with no call. */
static double batched_ns(const Site *site, const Machine *machine) {
    const Tally *tally = &site->tally;
    double elements = tally->operand_bytes / (double)element_size(site->routine.precision);
    return work_ns((Work){.cycles = (double)tally->flops / 2 + elements}, machine, 1);
}

Cause find_small_calls(const Site *site, const Mining *mining, double ns) {
    const Machine *machine = &mining->surroundings.machine;
    double cycle_ns = work_ns((Work){.cycles = 1}, machine, 1);
    double calls = (double)tally_working_calls(&site->tally);
    if (calls < LEAST_CALLS || ns > calls * LONGEST_CALL_CYCLES * cycle_ns || ns == 0 ||
        is_timed_only(site->routine)) {
        return (Cause){0};
    }
    bool is_small_product = is_product(site->routine);
    double saved_ns =
        is_small_product
            ? fmax(0, ns - calls * TIMING_CYCLES * cycle_ns - batched_ns(site, machine))
            : 0;
    if (stack_is_interpreted(&site->stack)) {
        double between = ratio(site->brief.ns, site->brief.calls) / cycle_ns - RECORDING_CYCLES;
        double least = is_small_product ? LEAST_CYCLES_TO_PRODUCT : LEAST_CYCLES_TO_LAPACK;
        if (between < least) {
            return (Cause){0};
        }
        saved_ns += site->brief.calls * fmin(between, MOST_OF_LEAST * least) * cycle_ns;
    }
    return (Cause){KIND_SMALL_CALLS, saved_ns / ns};
}
