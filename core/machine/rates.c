#include "core/machine/rates.h"

#include "core/base/clock.h"

/* The quickest of several short tries has met neither an interrupt nor a cold vector unit. */
enum { TRIES = 8, ROUNDS = 2000, CHAINS = 12, MULTIPLY_CYCLES = 3, MULTIPLIES = 2 * ROUNDS };

#define UNSANITIZED __attribute__((noinline, no_sanitize("address", "undefined", "thread")))

#ifdef __x86_64__
#define VECTOR_REGISTER "+v"
#else
#define VECTOR_REGISTER "+w"
#endif

/* Enough independent chains of multiply-adds to fill every unit. Returns its FLOPs. */
#define PEAK_LOOP(name, bytes)                                                                     \
    UNSANITIZED static uint64_t name(void) {                                                       \
        double __attribute__((vector_size(bytes))) sums[CHAINS] = {{0}}, half = sums[0] + 0.5;     \
        for (int round = 0; round < ROUNDS; round++) {                                             \
            _Pragma("GCC unroll 12") for (int i = 0; i < CHAINS; i++) {                            \
                __typeof__(half) sum = sums[i] * half + half;                                      \
                __asm__ volatile("" : VECTOR_REGISTER(sum));                                       \
                sums[i] = sum;                                                                     \
            }                                                                                      \
        }                                                                                          \
        return 2 * sizeof sums / sizeof(double) * ROUNDS;                                          \
    }

PEAK_LOOP(peak_portable, 16)
#ifdef __x86_64__
__attribute__((target("avx2,fma"))) PEAK_LOOP(peak_avx2, 32) __attribute__((target("avx512f")))
PEAK_LOOP(peak_avx512, 64)
#endif

    /* Each multiplication waits for the one before. Some processors fold a chain of additions. */
    UNSANITIZED static uint64_t dependent_chain(void) {
    uint32_t value = 3;
    for (int i = 0; i < MULTIPLIES; i++) {
        __asm__ volatile("" : "+r"(value));
        value *= value;
    }
    return (uint64_t)MULTIPLIES * MULTIPLY_CYCLES;
}

static uint64_t best_per_us(uint64_t (*loop)(void)) {
    uint64_t best = 0;
    for (int i = 0; i < TRIES; i++) {
        uint64_t start = clock_ns();
        uint64_t work = loop();
        uint64_t ns = clock_ns() - start;
        best = ns > 0 && 1000 * work / ns > best ? 1000 * work / ns : best;
    }
    return best;
}

uint64_t measure_flops_per_us(bool has_avx2, bool has_avx512) {
#ifdef __x86_64__
    if (has_avx2) {
        return best_per_us(has_avx512 ? peak_avx512 : peak_avx2);
    }
#endif
    (void)has_avx2;
    (void)has_avx512;
    return best_per_us(peak_portable);
}

uint64_t measure_cycles_per_us(void) {
    return best_per_us(dependent_chain);
}
