/* The floating-point modes that a result depends on, and the flags that computing it raises. */
#ifndef OPSCOPE_SHIM_HOST_FLOAT_FLAGS_H
#define OPSCOPE_SHIM_HOST_FLOAT_FLAGS_H

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t FloatFlags;

#ifdef __x86_64__
/* SSE's flags are in the low byte, and those of x87, on which some kernels take norms, above. */
enum { FLAG_BITS = 0x3f, X87_SHIFT = 8, FLAGS_INEXACT = 0x2020 };

/* Rounding, precision, flushing to zero, and traps. */
static inline uint64_t float_modes(void) {
    uint32_t sse;
    uint16_t x87;
    __asm__ volatile("stmxcsr %0\n\tfnstcw %1" : "=m"(sse), "=m"(x87) : : "memory");
    return (uint64_t)x87 << 32 | (sse & ~(uint32_t)FLAG_BITS);
}

static inline bool float_traps_are_on(void) {
    const uint64_t masks = (uint64_t)FLAG_BITS << 32 | FLAG_BITS << 7;
    return (float_modes() & masks) != masks;
}

/* Returns those that are raised, and clears them. */
static inline FloatFlags float_flags_take(void) {
    uint32_t sse;
    uint16_t x87;
    __asm__ volatile("stmxcsr %0\n\tfnstsw %1" : "=m"(sse), "=m"(x87) : : "memory");
    uint32_t cleared = sse & ~(uint32_t)FLAG_BITS;
    __asm__ volatile("ldmxcsr %0" : : "m"(cleared) : "memory");
    if (x87 & FLAG_BITS) {
        __asm__ volatile("fnclex" : : : "memory");
    }
    return (sse & FLAG_BITS) | (uint32_t)(x87 & FLAG_BITS) << X87_SHIFT;
}

static inline void float_flags_raise(FloatFlags flags) {
    uint32_t sse;
    __asm__ volatile("stmxcsr %0" : "=m"(sse) : : "memory");
    sse |= flags & FLAG_BITS;
    __asm__ volatile("ldmxcsr %0" : : "m"(sse) : "memory");
    if (flags >> X87_SHIFT) {
        struct {
            uint32_t control, status, rest[5];
        } x87;
        __asm__ volatile("fnstenv %0" : "=m"(x87) : : "memory");
        x87.status |= flags >> X87_SHIFT & FLAG_BITS;
        __asm__ volatile("fldenv %0" : : "m"(x87) : "memory");
    }
}
#else
enum { FLAG_BITS = 0x9f, FLAGS_INEXACT = 0x10 };

static inline uint64_t float_modes(void) {
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control) : : "memory");
    return control;
}

static inline bool float_traps_are_on(void) {
    return float_modes() & FLAG_BITS << 8;
}

static inline FloatFlags float_flags_take(void) {
    uint64_t status;
    __asm__ volatile("mrs %0, fpsr" : "=r"(status) : : "memory");
    __asm__ volatile("msr fpsr, %0" : : "r"(status & ~(uint64_t)FLAG_BITS) : "memory");
    return status & FLAG_BITS;
}

static inline void float_flags_raise(FloatFlags flags) {
    uint64_t status;
    __asm__ volatile("mrs %0, fpsr" : "=r"(status) : : "memory");
    __asm__ volatile("msr fpsr, %0" : : "r"(status | (flags & FLAG_BITS)) : "memory");
}
#endif

#endif
