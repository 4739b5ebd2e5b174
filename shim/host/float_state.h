/* Keeping the shim's arithmetic out of the host's floating-point state. */
#ifndef OPSCOPE_SHIM_HOST_FLOAT_STATE_H
#define OPSCOPE_SHIM_HOST_FLOAT_STATE_H

#include <stdint.h>

typedef struct {
    uint64_t control, status;
} FloatState;

/* Between these two, floating point has its default modes, traps nothing and leaves no flag.
 * <fenv.h> would need libm and cost ten times as much. */
#ifdef __x86_64__
static inline FloatState float_state_hold(void) {
    uint32_t host;
    const uint32_t plain = 0x1f80;
    __asm__ volatile("stmxcsr %0" : "=m"(host) : : "memory");
    /* Loading it is slow, and the flags can stay as they are until the release. */
    if ((host & ~0x3fU) != plain) {
        __asm__ volatile("ldmxcsr %0" : : "m"(plain) : "memory");
    }
    return (FloatState){.control = host};
}

static inline void float_state_release(FloatState state) {
    uint32_t host = (uint32_t)state.control;
    __asm__ volatile("ldmxcsr %0" : : "m"(host) : "memory");
}
#else
static inline FloatState float_state_hold(void) {
    FloatState host;
    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr\n\tmsr fpcr, xzr"
                     : "=r"(host.control), "=r"(host.status)
                     :
                     : "memory");
    return host;
}

static inline void float_state_release(FloatState host) {
    __asm__ volatile("msr fpcr, %0\n\tmsr fpsr, %1"
                     :
                     : "r"(host.control), "r"(host.status)
                     : "memory");
}
#endif

#endif
