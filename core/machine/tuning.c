#include "core/machine/tuning.h"

#include <strings.h>

VectorLevel openblas_kernel_level(const char *kernels) {
    enum { MOST_NAMES = 12 };
    static const char NAMES[VECTOR_LEVEL_COUNT][MOST_NAMES][14] = {
        [VECTORS_SSE] = {"prescott", "atom", "core2", "penryn", "dunnington", "nehalem", "opteron",
                         "opteron_sse3", "barcelona", "nano", "bobcat", "generic"},
        [VECTORS_AVX] = {"sandybridge", "bulldozer", "piledriver", "steamroller"},
        [VECTORS_AVX2] = {"haswell", "zen", "excavator"},
    };
    for (VectorLevel level = 0; kernels[0] && level < VECTOR_LEVEL_COUNT; level++) {
        for (size_t i = 0; i < MOST_NAMES; i++) {
            if (strcasecmp(NAMES[level][i], kernels) == 0) {
                return level;
            }
        }
    }
    return VECTORS_UNKNOWN;
}

/* Some tuned libraries have no symbol to be known by. */
bool is_untuned_blas(const char *vendor, const char *kernels, const char *path) {
    static const char TUNED[][9] = {"blis", "atlas", "armpl", "mkl", "openblas", "nvpl"};
    bool is_named = vendor[0] != '\0';
    for (size_t i = 0; i < sizeof TUNED / sizeof *TUNED; i++) {
        is_named |= strcasestr(path, TUNED[i]) != NULL;
    }
    return !is_named || strcasecmp(kernels, "netlib") == 0;
}
