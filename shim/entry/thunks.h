/* The code that stands in for wrapped functions, written in assembly for each processor.
 *
 * Thunk i puts i in a scratch register and jumps to one entry, which saves the argument registers
 * and calls intercept(). A call that the shim need not follow is then left by a jump. */
#ifndef OPSCOPE_SHIM_ENTRY_THUNKS_H
#define OPSCOPE_SHIM_ENTRY_THUNKS_H

#define THUNK_COUNT 32768
#define MOST_TIMED_THUNKS 16384
#define THUNK_BYTES 16

/* Of a Binding, whose first member is its original. */
#define BINDING_BYTES 128
#define SMALL_CALLS_OFFSET 48
#define IS_TIMED_OFFSET 56

/* Of a TimedCall, which starts with the words that it passes on the stack. */
#define TIMED_STACK_WORDS 34
#define TIMED_ARGUMENTS_OFFSET 272
#ifdef __x86_64__
#define TIMED_BINDING_OFFSET (TIMED_ARGUMENTS_OFFSET + 88)
#else
#define TIMED_BINDING_OFFSET (TIMED_ARGUMENTS_OFFSET + 104)
#endif
#define TIMED_CALL_BYTES 464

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

/* A routine that is only timed has an entry of its own. Where the first of these agrees, that calls
 * the original and then the second. Otherwise it jumps to the original. */
typedef struct TimedCall TimedCall;
struct Binding;
bool enter_timed(struct Binding *binding, TimedCall *call, const void *return_address);
void leave_timed(TimedCall *call);

/* What dlopen and dlsym do depends on who calls them. So the shim's own ask these for the real
 * function and jump to it, leaving the host's return address in place. */
const void *before_dlopen(const char *path);
const void *before_dlsym(void *handle, const char *name);
#endif

#endif
