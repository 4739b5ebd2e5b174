/* What the name of a file of code says about it. */
#ifndef OPSCOPE_MINER_SAMPLER_KNOWN_FILES_H
#define OPSCOPE_MINER_SAMPLER_KNOWN_FILES_H

#include <stdbool.h>

/* Stands for the path of code that has no file. */
#define GENERATED_CODE "[generated]"

/* By its base name. The list ends with NULL. */
bool file_starts_with_any(const char *path, const char *const *prefixes);

bool is_blas_file(const char *path);

/* Whether it is a runtime whose threads spin while they wait for work. */
bool is_thread_pool_file(const char *path);

#endif
