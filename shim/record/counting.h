/* Which counter a call goes to that gets no row of its own. Each counter costs rows, so a site with
 * many shapes has them counted by size class, and a thread with very many by site. */
#ifndef OPSCOPE_SHIM_RECORD_COUNTING_H
#define OPSCOPE_SHIM_RECORD_COUNTING_H

#include "shim/record/thread.h"

void count_call(Thread *thread, ThreadSite *site, const Call *call, uint64_t ns);

#endif
