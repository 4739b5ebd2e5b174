/* Where a command keeps what it needs only while it runs. */
#ifndef OPSCOPE_MINER_TRIAL_TEMPORARY_H
#define OPSCOPE_MINER_TRIAL_TEMPORARY_H

#include "core/base/error.h"

#include <stdio.h>

/* A name in TMPDIR for mkstemp or mkdtemp, which the caller frees. */
char *temporary_template(void);

/* Private, with no name, and closed to programs that we start. NULL on failure. */
FILE *temporary_file(Error *error);

#endif
