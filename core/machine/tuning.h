/* How well a library is tuned, by what it says of itself. Each string may be empty. */
#ifndef OPSCOPE_CORE_MACHINE_TUNING_H
#define OPSCOPE_CORE_MACHINE_TUNING_H

#include "core/machine/machine.h"

/* Unknown for AVX-512 and beyond, and for other processors than x86. */
VectorLevel openblas_kernel_level(const char *kernels);

bool is_untuned_blas(const char *vendor, const char *kernels, const char *path);

#endif
