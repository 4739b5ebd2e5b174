/* The BLAS libraries that are installed: in the system's folders, MKLROOT and a conda environment.
 */
#ifndef OPSCOPE_MINER_TRIAL_INSTALLED_H
#define OPSCOPE_MINER_TRIAL_INSTALLED_H

#include "miner/base/memory.h"

/* The real path of each one's file with dgemm. The caller frees the set. */
StringSet installed_libraries(void);

/* For people: "openblas-pthread" for one of Debian's alternatives, and else the file's name. The
 * caller frees it. */
char *installed_name(const char *path);

#endif
