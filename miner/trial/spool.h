/* One pipe, socket or terminal, kept in a temporary file as runs read it. Each run gets a new pipe
 * in its place, which gives what was kept and then what else comes. */
#ifndef OPSCOPE_MINER_TRIAL_SPOOL_H
#define OPSCOPE_MINER_TRIAL_SPOOL_H

#include "core/base/error.h"

typedef struct Spool Spool;

/* NULL on failure. */
Spool *spool_open(int descriptor, Error *error);

/* These are repeated_input_begin and repeated_input_end for one input. `*has_waited` is only ever
 * set. */
bool spool_begin(Spool *spool, Error *error);
bool spool_end(Spool *spool, bool *has_waited, Error *error);

/* Takes NULL too. */
void spool_free(Spool *spool);

#endif
