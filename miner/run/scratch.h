/* Where a command keeps what it needs only while it runs. */
#ifndef OPSCOPE_MINER_RUN_SCRATCH_H
#define OPSCOPE_MINER_RUN_SCRATCH_H

#include "core/base/error.h"

#include <stdio.h>

/* A name in TMPDIR for mkstemp or mkdtemp, which the caller frees. */
char *scratch_template(void);

/* Private, with no name, and closed to programs that we start. NULL on failure. */
FILE *scratch_file(Error *error);

#endif
