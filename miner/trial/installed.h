/* The BLAS libraries that are installed: in the system's folders, MKLROOT and a conda environment.
 */
#ifndef OPSCOPE_MINER_TRIAL_INSTALLED_H
#define OPSCOPE_MINER_TRIAL_INSTALLED_H

#include "miner/base/memory.h"

/* Each one's file with dgemm, by a name that outlasts an upgrade. The caller frees the set. */
StringSet installed_libraries(void);

/* For people: "openblas-pthread" for one of Debian's alternatives, and else the file's name. The
 * caller frees it. */
char *installed_name(const char *path);

/* As a rule, an earlier one is faster. */
typedef enum {
    MAKE_OPENBLAS,
    MAKE_MKL,
    MAKE_BLIS,
    MAKE_ATLAS,
    MAKE_REFERENCE,
    MAKE_COUNT
} InstalledMake;

InstalledMake installed_make(const char *path);

/* NULL for one without threads. */
const char *installed_thread_variable(const char *path);

bool is_same_file(const char *first, const char *second);

#endif
