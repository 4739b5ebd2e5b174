#include "miner/findings/slow_paths.h"

#include "miner/analysis/time/model.h"
#include "miner/sampler/known_files.h"

#include <fnmatch.h>

/* Of the run, for one loop without a name to be taken for a product. */
static const double LEAST_LOOP_SHARE = 0.25;
static const double BLAS_EFFICIENCY = 0.85, CONVERSION_SHARE = 0.05;
enum { HANDING_OVER_CYCLES = 1000 };

/* A function's pattern is empty for code without symbols. */
static const struct {
    const char *file, *function;
    KindId kind;
    double flops_per_cycle;
} KNOWN[] = {
    {"_multiarray_umath*", "@(?(U)@(BYTE|SHORT|INT|LONG|LONGLONG)|BOOL)_@(matmul|dot)*",
     KIND_INTEGER_PRODUCT, 1},
    {"_multiarray_umath*", "@(HALF_@(matmul|dot)*|?(C)@(FLOAT|DOUBLE)_matmul*)", KIND_NUMPY_PRODUCT,
     1},
    {"_multiarray_umath*",
     "*_sum_of_products_@(muladd|two|contig_two|*stride0*two|*outcontig_two)*", KIND_EINSUM, 3},
    {"_multiarray_umath*", "", KIND_NUMPY_LOOP, 3},
    {"libR.so*", "@(*matprod*|*crossprod*|)", KIND_R_PRODUCT, 1},
    {"stats.so", "@(cov_complete*|cov_na_*|corcov|)", KIND_R_COVARIANCE, 1},
    {"libgfortran*", "@(*matmul_*|_gfortrani_smm_*|)", KIND_FORTRAN_MATMUL, 6},
    {"\\" GENERATED_CODE, "", KIND_JULIA_PRODUCT, 2},
};

/* Other languages generate code too. */
static bool runs_julia(const Findings *findings) {
    for (size_t i = 0; i < findings->elsewhere_count; i++) {
        if (starts_with(base_name(findings->elsewhere[i].library), "libjulia")) {
            return true;
        }
    }
    return false;
}

/* numpy's loop of its own lies in the function that also hands products to BLAS. */
static double share_of_handing_over(const Findings *findings) {
    double calls = 0;
    for (size_t i = 0; i < findings->site_count; i++) {
        const Site *site = findings->sites[i].site;
        calls += is_product(site->routine) ? (double)site->tally.calls : 0;
    }
    return ratio(work_ns((Work){.cycles = calls * HANDING_OVER_CYCLES},
                         &findings->mining->surroundings.machine, 1),
                 1e9 * findings->program.seconds);
}

SlowPath slow_path_at(const Elsewhere *place, const Findings *findings) {
    const Machine *machine = &findings->mining->surroundings.machine;
    double spent = place->function[0] ? place->share : place->loop_share;
    for (size_t i = 0; i < sizeof KNOWN / sizeof *KNOWN; i++) {
        if (fnmatch(KNOWN[i].file, base_name(place->library), 0) == 0 &&
            fnmatch(KNOWN[i].function, place->function, FNM_EXTMATCH) == 0 &&
            (place->function[0] || spent >= LEAST_LOOP_SHARE) &&
            (place->kind != CODE_GENERATED || runs_julia(findings))) {
            double loop_ns = work_ns((Work){.cycles = 1 / KNOWN[i].flops_per_cycle}, machine, 1);
            double blas_ns = work_ns((Work){.flops = 1 / BLAS_EFFICIENCY}, machine, 1) /
                             sqrt(usable_cores(machine));
            spent -= KNOWN[i].kind == KIND_NUMPY_PRODUCT && !strstr(place->function, "HALF")
                         ? fmin(spent, share_of_handing_over(findings))
                         : 0;
            return (SlowPath){KNOWN[i].kind, spent,
                              spent * fmax(0, 1 - blas_ns / loop_ns - CONVERSION_SHARE)};
        }
    }
    return (SlowPath){0};
}

const char *symbol_package(const char *path) {
    static const char *const PACKAGES[][2] = {
        {"/usr/lib/*/numpy/*", "python3-numpy-dbgsym"},
        {"/usr/lib/*/scipy/*", "python3-scipy-dbgsym"},
        {"/usr/lib/*/libR.so", "r-base-core-dbgsym"},
        {"/usr/lib/*/libgfortran*", "libgfortran5-dbgsym"},
        {"/usr/bin/python3*", "python3-dbg"},
        {"/usr/lib/*/libc.so*", "libc6-dbg"},
    };
    for (size_t i = 0; i < sizeof PACKAGES / sizeof *PACKAGES; i++) {
        if (fnmatch(PACKAGES[i][0], path, 0) == 0) {
            return PACKAGES[i][1];
        }
    }
    return NULL;
}
