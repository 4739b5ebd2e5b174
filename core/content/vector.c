#include "core/content/vector.h"

#include "core/base/mix.h"

#ifdef __x86_64__
#include <cpuid.h>

/* Not __builtin_cpu_supports, which would put a constructor in every process: a virtual machine
 * takes tens of microseconds for each cpuid. */
static size_t add_x86_paths(const VectorPath **paths) {
    const unsigned avx_state = 0x06;
    const unsigned avx512_state = 0xe6;
    const unsigned avx512 = bit_AVX512F | bit_AVX512DQ | bit_AVX512VL;
    unsigned basic = 0;
    unsigned extended = 0;
    unsigned saved_state = 0;
    unsigned unused[3];
    __cpuid(1, unused[0], unused[1], basic, unused[2]);
    /* A processor with AVX has the leaf for its state, which lies beyond leaf 7. */
    if (basic & bit_OSXSAVE && basic & bit_AVX) {
        __asm__("xgetbv" : "=a"(saved_state), "=d"(unused[0]) : "c"(0));
        __cpuid_count(7, 0, unused[0], extended, unused[1], unused[2]);
    }
    size_t count = 0;
    if ((extended & avx512) == avx512 && (saved_state & avx512_state) == avx512_state) {
        paths[count++] = &vector_avx512;
    }
    if (extended & bit_AVX2 && basic & bit_FMA && (saved_state & avx_state) == avx_state) {
        paths[count++] = &vector_avx2;
    }
    return count;
}
#endif

size_t vector_paths(const VectorPath *paths[MOST_VECTOR_PATHS]) {
    size_t count = 0;
#ifdef __x86_64__
    count = add_x86_paths(paths);
#endif
    paths[count++] = &vector_portable;
    return count;
}

/* Odd, so that changing one word always changes the digest. */
uint32_t line_key(uint64_t index) {
    return (uint32_t)mix(0, index) | 1;
}
