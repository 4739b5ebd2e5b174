#include "shim/faster/faster_library.h"

#include "core/base/file.h"
#include "core/machine/tuning.h"
#include "core/trace/detail.h"

#include <stdlib.h>

static const Kernels *best_kernels(void) {
    static _Atomic(const Kernels *) best;
    if (!best) {
        const Kernels *found = kernels_portable;
#ifdef __x86_64__
        const VectorPath *paths[MOST_VECTOR_PATHS];
        found = vector_paths(paths) > 1 ? kernels_avx2 : found;
#endif
        best = found;
    }
    return best;
}

/* MKL on Intel's processors and OpenBLAS for AVX-512 have small kernels of their own. Without AVX2,
 * ours has only been measured beside a reference BLAS. */
static Weaknesses weaknesses_of(const char *vendor, const char *kernels, const char *path) {
    bool has_avx2 = best_kernels() != kernels_portable;
    VectorLevel level = openblas_kernel_level(kernels);
    if (is_untuned_blas(vendor, kernels, path)) {
        return (Weaknesses){2, 6, 64, true, false};
    }
    if (strcmp(vendor, "OpenBLAS") == 0 && level && has_avx2) {
        return (Weaknesses){level == VECTORS_AVX2 ? 14 : 4, 1, 48, true, true};
    }
    if (strcmp(vendor, "MKL") == 0 && strstr(kernels, "Architecture processors") && has_avx2) {
        return (Weaknesses){14, 2, 48, true, false};
    }
    if (strcmp(vendor, "BLIS") == 0 && has_avx2) {
        return (Weaknesses){28, 1, 32, false, false};
    }
    return (Weaknesses){.flops_per_cycle = 28};
}

static Weaknesses survey_gemm(Spelling spelling, const void *function) {
    Text detail = {0};
    Text vendor = {0};
    Text kernels = {0};
    const Module *computer = library_describe(spelling, function, &detail);
    detail_decode(detail_value(text_span(&detail), "vendor"), &vendor);
    detail_decode(detail_value(text_span(&detail), "kernels"), &kernels);
    char *path = computer ? real_path(computer->l_name) : NULL;
    Weaknesses found = weaknesses_of(text_string(&vendor), text_string(&kernels), path ? path : "");
    free(path);
    text_free(&kernels);
    text_free(&vendor);
    text_free(&detail);
    return found;
}

void faster_library_survey(FasterLibrary *library, Spelling spelling, const void *function,
                           Interface interface) {
    siblings_start(&library->siblings, spelling, function);
    library->thread_count = interface.thread_count;
    library->kernels = &best_kernels()[scalar_size(spelling.precision) == sizeof(double)];
    library->weaknesses =
        is_product(spelling_routine(spelling)) ? survey_gemm(spelling, function) : (Weaknesses){0};
}
