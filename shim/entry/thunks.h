/* The code that stands in for wrapped functions, written in assembly for each processor.
 *
 * Thunk i puts i in a scratch register and jumps to one entry, which saves the argument registers
 * and calls intercept(). A call that the shim need not follow is then left by a jump. */
#ifndef OPSCOPE_SHIM_ENTRY_THUNKS_H
#define OPSCOPE_SHIM_ENTRY_THUNKS_H

#define THUNK_COUNT 16384
#define THUNK_BYTES 16

/* Of a Binding, whose first member is its original. */
#define BINDING_BYTES 128
#define SMALL_CALLS_OFFSET 40

#ifndef __ASSEMBLER__
#include "shim/blas/arguments.h"

extern const char thunk_pool[THUNK_COUNT][THUNK_BYTES] __attribute__((visibility("hidden")));

/* Passes the registers, so many words from the stack, and then so many words of 1. Returns the
 * function's integer result. */
uintptr_t call_function(const void *function, const Arguments *arguments, size_t stack_words,
                        size_t ones);

/* It comes back in two registers. */
typedef struct {
    uintptr_t result;    /* for the host */
    const void *jump_to; /* or else where to go on, with the arguments as they came */
} Continuation;

Continuation intercept(unsigned thunk, Arguments *arguments, const void *return_address);

/* What dlopen and dlsym do depends on who calls them. So the shim's own ask these for the real
 * function and jump to it, leaving the host's return address in place. */
const void *before_dlopen(const char *path);
const void *before_dlsym(void *handle, const char *name);
#endif

#endif
