/* Taking a call's fingerprints and samples, with no more hashing than its claims need. */
#ifndef OPSCOPE_SHIM_RECORD_FINGERPRINTS_H
#define OPSCOPE_SHIM_RECORD_FINGERPRINTS_H

#include "shim/record/observation.h"

/* Before the call, since many routines overwrite their inputs. */
void fingerprints_take(Thread *thread, const ThreadSite *site, Observation *observation);

/* After a product, before a claim that rests on both factors. False where one that was taken to be
 * as before is not. */
bool fingerprints_confirm(Thread *thread, Observation *observation);

#endif
