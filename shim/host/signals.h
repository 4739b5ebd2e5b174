/* Holding back the signals whose handlers often leave by siglongjmp: timers' and the terminal's. */
#ifndef OPSCOPE_SHIM_HOST_SIGNALS_H
#define OPSCOPE_SHIM_HOST_SIGNALS_H

#include <stdint.h>

/* Returns those that were not blocked yet, for signals_allow. May be nested. */
uint64_t signals_defer(void);
void signals_allow(uint64_t deferred);

#endif
