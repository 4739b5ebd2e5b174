/* Walking the native stack. */
#ifndef OPSCOPE_SHIM_CALLERS_UNWIND_H
#define OPSCOPE_SHIM_CALLERS_UNWIND_H

#include "shim/host/premises.h"

#include <unwind.h>

/* As the thunks' common entry sees it. */
typedef struct {
    const void *return_address;
    const void *frame; /* an address in the entry's own */
} Caller;

/* Where a routine that is only timed returns to. That frame of the shim's is no part of a path. */
extern const char timed_return[] __attribute__((visibility("hidden")));

enum { MOST_NATIVE_FRAMES = 64 };

/* Innermost first, starting at the thunk's caller. Never empty. */
typedef struct {
    const char *addresses[MOST_NATIVE_FRAMES];  /* return addresses */
    const uintptr_t *slots[MOST_NATIVE_FRAMES]; /* where the stack holds each, or NULL if unknown */
    size_t count;
} NativePath;

/* Return addresses, innermost first. */
typedef struct {
    const char *const *addresses;
    size_t count;
} NativeFrames;

/* The functions of one copy of libgcc. */
typedef struct {
    _Unwind_Reason_Code (*backtrace)(_Unwind_Trace_Fn visit, void *state);
    _Unwind_Ptr (*address)(struct _Unwind_Context *context);
    _Unwind_Word (*frame)(struct _Unwind_Context *context);
    _Unwind_Word (*general_register)(struct _Unwind_Context *context, int number);
} Unwinder;

/* The shim's, which knows no generated code. */
extern const Unwinder own_unwinder;

/* Takes microseconds. */
void unwind(const Unwinder *unwinder, Caller caller, size_t most_frames, NativePath *path);

#endif
