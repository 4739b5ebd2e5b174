/* Timing the processor that the caller runs on, for some dozens of microseconds each. */
#ifndef OPSCOPE_CORE_MACHINE_RATES_H
#define OPSCOPE_CORE_MACHINE_RATES_H

#include <stdbool.h>
#include <stdint.h>

/* In double precision, with the widest instructions that it has. */
uint64_t measure_flops_per_us(bool has_avx2, bool has_avx512);

uint64_t measure_cycles_per_us(void);

#endif
