/* Memory for the length of one call. NULL where memory is short. */
#ifndef OPSCOPE_SHIM_CACHE_SCRATCH_H
#define OPSCOPE_SHIM_CACHE_SCRATCH_H

#include "shim/cache/outputs.h"

void *scratch_new(uint64_t bytes);

/* Holds what the outputs hold now. */
char *scratch_copy(const Outputs *outputs);

void scratch_free(void *scratch);

#endif
