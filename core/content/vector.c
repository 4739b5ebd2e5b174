#include "core/content/vector.h"

#include "core/base/mix.h"

size_t vector_paths(const VectorPath *paths[MOST_VECTOR_PATHS]) {
    size_t count = 0;
#ifdef __x86_64__
    /* A host's constructor may call BLAS before ours has run. */
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl")) {
        paths[count++] = &vector_avx512;
    }
    if (__builtin_cpu_supports("avx2")) {
        paths[count++] = &vector_avx2;
    }
#endif
    paths[count++] = &vector_portable;
    return count;
}

/* Odd, so that changing one word always changes the digest. */
uint32_t line_key(uint64_t index) {
    return (uint32_t)mix(0, index) | 1;
}
