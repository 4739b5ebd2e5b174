/* write(2) without cancellation, SIGPIPE or SIGXFSZ. */
#ifndef OPSCOPE_SHIM_HOST_HARMLESS_WRITE_H
#define OPSCOPE_SHIM_HOST_HARMLESS_WRITE_H

#include <sys/types.h>

/* Safe in a signal handler. */
ssize_t write_harmlessly(int descriptor, const void *bytes, size_t count);

#endif
