/* Names for native return addresses. The caller is on a slow path and holds no lock. */
#ifndef OPSCOPE_SHIM_CALLERS_SYMBOLS_H
#define OPSCOPE_SHIM_CALLERS_SYMBOLS_H

#include "core/trace/frame.h"

/* Adds the frames at a return address, inlined ones first. False when memory runs out. */
bool symbols_add_frames(const char *return_address, Stack *stack);

/* Adds one frame for the exported function around the address, wherever in it the call is. */
bool symbols_add_function(const char *return_address, Stack *stack);

/* In a forked child, where the thread that was looking names up is gone. */
void symbols_after_fork(void);

#endif
