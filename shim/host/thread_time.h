/* How the calling thread has spent its life so far. */
#ifndef OPSCOPE_SHIM_HOST_THREAD_TIME_H
#define OPSCOPE_SHIM_HOST_THREAD_TIME_H

#include <stdint.h>

typedef struct {
    uint64_t running_ns;
    uint64_t delayed_ns; /* ready to run, with no processor free; 0 where the kernel does not say */
} ThreadTime;

/* Safe in a signal handler, and no cancellation point. */
ThreadTime thread_time(void);

#endif
