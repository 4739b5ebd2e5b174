#ifndef OPSCOPE_SHIM_HOST_MACHINE_H
#define OPSCOPE_SHIM_HOST_MACHINE_H

#include <stdint.h>

/* A digest of the processor, by which libraries pick kernels and block sizes, and of glibc, whose
 * libm LAPACK calls. */
uint64_t machine_identity(void);

#endif
