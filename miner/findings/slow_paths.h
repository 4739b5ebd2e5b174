/* Loops that multiply matrices without BLAS, known by where the samples fell. */
#ifndef OPSCOPE_MINER_FINDINGS_SLOW_PATHS_H
#define OPSCOPE_MINER_FINDINGS_SLOW_PATHS_H

#include "miner/findings/findings.h"

/* A zeroed one is none. */
typedef struct {
    KindId kind;
    double spent, saved; /* shares of the run */
} SlowPath;

/* The machine has rates. Where the place has no symbol, the kind is only likely. */
SlowPath slow_path_at(const Elsewhere *place, const Findings *findings);

/* The Debian package with a well-known file's symbols, or NULL. */
const char *symbol_package(const char *path);

#endif
