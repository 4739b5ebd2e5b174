/* Timing a library's dgemm, in a child process that may crash on it. */
#ifndef OPSCOPE_MINER_DOCTOR_GEMM_RATE_H
#define OPSCOPE_MINER_DOCTOR_GEMM_RATE_H

#include <stdint.h>

enum { GEMM_ORDER = 600 };

/* In GFLOP/s, of the quickest call in a fifth of a second; NaN where the library cannot be loaded
 * or has no dgemm. `kernels` is for OpenBLAS, and NULL for its own choice. */
double measure_gemm(const char *path, uint64_t threads, const char *kernels);

#endif
