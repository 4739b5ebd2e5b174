/* A library that is not tuned, or that runs kernels for an older processor. */
#include "core/machine/tuning.h"
#include "miner/findings/causes.h"

/* A site must take this many times as long as the model says. */
static const double LEAST_SLOWDOWN = 1.5, MODEL_MARGIN = 1.2;
enum { LEAST_FLOPS = 1 << 16 };

double kernel_shortfall(const Library *library, const Machine *machine) {
    if (is_untuned_blas(library->vendor, library->kernels, library->computer)) {
        return 0;
    }
    /* Each level doubles the FLOPs of an instruction. */
    VectorLevel level =
        strcmp(library->vendor, "OpenBLAS") == 0 ? openblas_kernel_level(library->kernels) : 0;
    return level && level < machine->vectors ? (double)(1U << (machine->vectors - level)) : 1;
}

Cause find_poor_library(const Site *site, const Mining *mining, double ns) {
    const Machine *machine = &mining->surroundings.machine;
    const Tally *tally = &site->tally;
    double shortfall = site->library ? kernel_shortfall(site->library, machine) : 1;
    if (shortfall == 1 || tally->flops < (Total)tally_working_calls(tally) * LEAST_FLOPS ||
        traits_of(site->routine)->origin == ORIGIN_R) {
        return (Cause){0};
    }
    double running_ns = fmin(ns, (double)tally->ns - tally->delayed_ns);
    double modelled_ns = tuned_ns(site->routine, &site->shapes, machine, (double)site->threads);
    if (modelled_ns == 0 || running_ns < LEAST_SLOWDOWN * modelled_ns) {
        return (Cause){0};
    }
    /* Wider vectors help only the part that runs at the peak. */
    Machine older = *machine;
    older.flops_per_us = shortfall > 0 ? (uint64_t)((double)older.flops_per_us / shortfall) + 1 : 1;
    double most_saved_ns =
        tuned_ns(site->routine, &site->shapes, &older, (double)site->threads) - modelled_ns;
    return cause_leaving(shortfall > 0 ? KIND_OLD_KERNELS : KIND_UNTUNED_LIBRARY, running_ns,
                         fmax(MODEL_MARGIN * modelled_ns, running_ns - most_saved_ns));
}
