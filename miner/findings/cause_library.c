/* A library that is not tuned, or that runs kernels for an older processor. */
#include "miner/findings/causes.h"

#include <stdlib.h>
#include <strings.h>

/* A site must take this many times as long as the model says. */
static const double LEAST_SLOWDOWN = 1.5, MODEL_MARGIN = 1.2;
enum { LEAST_FLOPS = 1 << 16 };

static VectorLevel level_of_kernels(const char *kernels) {
    static const struct {
        VectorLevel level;
        const char *names;
    } OPENBLAS_KERNELS[] = {
        {VECTORS_SSE, " prescott atom core2 penryn dunnington "
                      "nehalem opteron opteron_sse3 barcelona nano bobcat generic "},
        {VECTORS_AVX, " sandybridge bulldozer piledriver steamroller "},
        {VECTORS_AVX2, " haswell zen excavator "},
    };
    char *word = format_string(" %s ", kernels);
    VectorLevel level = VECTORS_UNKNOWN;
    for (size_t i = 0; i < sizeof OPENBLAS_KERNELS / sizeof *OPENBLAS_KERNELS; i++) {
        level = strcasestr(OPENBLAS_KERNELS[i].names, word) ? OPENBLAS_KERNELS[i].level : level;
    }
    free(word);
    return level;
}

/* Some tuned libraries have no symbol to be known by. */
static bool is_untuned(const Library *library) {
    static const char *const tuned[] = {"blis", "atlas", "armpl", "mkl", "openblas", "nvpl", NULL};
    const char *const *name = tuned;
    while (*name && !strcasestr(library->computer, *name)) {
        name++;
    }
    return (!library->vendor[0] && !*name) || strcasecmp(library->kernels, "netlib") == 0;
}

double kernel_shortfall(const Library *library, const Machine *machine) {
    if (is_untuned(library)) {
        return 0;
    }
    /* Each level doubles the FLOPs of an instruction. */
    VectorLevel level =
        strcmp(library->vendor, "OpenBLAS") == 0 ? level_of_kernels(library->kernels) : 0;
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
