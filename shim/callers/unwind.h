/* Walking the native stack. */
#ifndef OPSCOPE_SHIM_CALLERS_UNWIND_H
#define OPSCOPE_SHIM_CALLERS_UNWIND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* As the thunks' common entry sees it. */
typedef struct {
    const void *return_address;
    const void *frame; /* an address in the entry's own */
} Caller;

enum { MOST_NATIVE_FRAMES = 64 };

/* Innermost first, starting at the thunk's caller. Never empty. */
typedef struct {
    const char *addresses[MOST_NATIVE_FRAMES];  /* return addresses */
    const uintptr_t *slots[MOST_NATIVE_FRAMES]; /* where the stack holds each, or NULL if unknown */
    size_t count;
} NativePath;

/* Takes microseconds. */
void unwind(Caller caller, NativePath *path);

#endif
