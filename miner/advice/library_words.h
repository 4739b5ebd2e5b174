/* What libraries are called, and how their settings are spelled. */
#ifndef OPSCOPE_MINER_ADVICE_LIBRARY_WORDS_H
#define OPSCOPE_MINER_ADVICE_LIBRARY_WORDS_H

#include "miner/analysis/time/surroundings.h"

#define INSTALL_OPENBLAS "Install OpenBLAS (libopenblas0 on Debian and Ubuntu)"

/* With the cause. */
#define SAMPLING_REFUSED                                                                           \
    "The system refuses to sample functions (%s). To allow it, run sysctl "                        \
    "kernel.perf_event_paranoid=2 as root, or start Docker with --cap-add PERFMON."

/* "0.3.21" or empty, and "OpenBLAS 0.3.21" or a file's name. The caller frees both. */
char *library_version(const Library *library);
char *library_title(const Library *library);

const char *thread_variable(const Library *library);

/* For OPENBLAS_CORETYPE. */
const char *newest_kernels(const Machine *machine);

#endif
