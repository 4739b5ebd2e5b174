/* For work that a small stack cannot hold, such as the 8 KiB on which a crash handler calls _exit.
 */
#ifndef OPSCOPE_SHIM_HOST_SPARE_STACK_H
#define OPSCOPE_SHIM_HOST_SPARE_STACK_H

/* Signals wait meanwhile. Does nothing without memory. Safe in a signal handler. */
void run_on_spare_stack(void (*work)(void *), void *argument);

#endif
