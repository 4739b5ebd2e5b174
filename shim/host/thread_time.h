/* How the calling thread, and its process, have spent their lives so far. Both functions are safe
 * in a signal handler, and no cancellation points. A figure stays 0 where the kernel does not say.
 */
#ifndef OPSCOPE_SHIM_HOST_THREAD_TIME_H
#define OPSCOPE_SHIM_HOST_THREAD_TIME_H

#include "core/trace/time_detail.h"

ClockDetail thread_time(void);

/* Takes some microseconds for each thread. */
void add_process_time(ClockDetail *time);

#endif
