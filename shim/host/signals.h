/* Holding back the signals whose handlers often leave by siglongjmp: timers' and the terminal's. */
#ifndef OPSCOPE_SHIM_HOST_SIGNALS_H
#define OPSCOPE_SHIM_HOST_SIGNALS_H

#include <stdint.h>

/* Returns what signals_allow needs. May be nested, which costs nothing. */
uint64_t signals_defer(void);
void signals_allow(uint64_t deferred);

/* For a thread that the handler of another signal has taken out of the shim. */
void signals_after_jump(void);

#endif
