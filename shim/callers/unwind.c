/* This is libgcc's unwinder and not libunwind, which checks addresses by writing to a pipe: once a
 * host has closed all descriptors and opened its own, those bytes land in the host's files. */
#include "shim/callers/unwind.h"

const Unwinder own_unwinder = {_Unwind_Backtrace, _Unwind_GetIP, _Unwind_GetCFA, _Unwind_GetGR};

typedef struct {
    const Unwinder *unwinder;
    NativePath *path;
    size_t most_frames;
    uintptr_t entry_frame;
    uintptr_t inner_stack;  /* the stack pointer of the frame before */
    uintptr_t inner_record; /* and on AArch64 its frame pointer */
} StackWalk;

__attribute__((no_sanitize("address", "thread"))) static const uintptr_t *
slot_of(StackWalk *walk, struct _Unwind_Context *context, uintptr_t address) {
    uintptr_t stack = walk->unwinder->frame(context);
#ifdef __x86_64__
    uintptr_t slot = stack - sizeof(uintptr_t);
#else
    enum { FRAME_POINTER = 29 };
    uintptr_t slot = walk->inner_record + sizeof(uintptr_t);
    walk->inner_record = walk->unwinder->general_register(context, FRAME_POINTER);
#endif
    /* Signal frames and switched stacks break the pattern. */
    const uintptr_t largest_frame = (uintptr_t)1 << 26;
    bool in_frame = slot >= walk->inner_stack && slot < stack && slot % sizeof slot == 0 &&
                    stack - walk->inner_stack < largest_frame;
    walk->inner_stack = stack;
    /* The top bits may hold a pointer authentication code. */
    const uintptr_t *found = in_frame ? (const uintptr_t *)slot : NULL;
    return found && *found << 16 == address << 16 ? found : NULL;
}

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *state) {
    StackWalk *walk = state;
    NativePath *path = walk->path;
    uintptr_t address = walk->unwinder->address(context);
    if (address == 0) {
        return _URC_END_OF_STACK;
    }
    const uintptr_t *slot = slot_of(walk, context, address);
    if (path->count > 0 || walk->unwinder->frame(context) > walk->entry_frame) {
        path->addresses[path->count] = (const char *)address;
        path->slots[path->count++] = slot;
    }
    return path->count < walk->most_frames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void unwind(const Unwinder *unwinder, Caller caller, size_t most_frames, NativePath *path) {
    StackWalk walk = {.unwinder = unwinder,
                      .path = path,
                      .most_frames = most_frames,
                      .entry_frame = (uintptr_t)caller.frame};
    path->count = 0;
    unwinder->backtrace(visit, &walk);
    if (path->count == 0) {
        path->addresses[0] = caller.return_address;
        path->slots[path->count++] = NULL;
    }
}
