/* Julia's frames are native ones. Its runtime names them, and has told the shared libgcc how to
 * cross the code that it generates. */
#include "core/base/mix.h"
#include "shim/callers/language.h"
#include "shim/host/exported_names.h"
#include "shim/host/heap.h"

#include <errno.h>
#include <stdlib.h>

enum { OLDEST_MINOR = 10, NEWEST_MINOR = 12 };

typedef struct {
    char *function, *file;
    int line;
    const void *instance;
    int is_c, is_inlined;
} JuliaFrame;

typedef struct {
    Unwinder unwinder;
    const Module *runtime;
    /* Innermost first. The caller frees them and their strings. */
    int (*frames_at)(JuliaFrame **frames, uintptr_t address, int skips_c, int skips_inlined);
    /* Of the top-level statement, which an interpreter may be running. */
    const int *line;
    const char *const *file;
} Julia;

static void *libgcc_symbol(const char *name) {
    return module_own_symbol(module_named("libgcc_s.so.1"), name);
}

static bool detect(const Module *module, void *state, Text *version) {
    Julia *julia = state;
    int (*major)(void);
    int (*minor)(void);
    if (!bind_function(&major, module_symbol(module, "ijl_ver_major")) ||
        !bind_function(&minor, module_symbol(module, "ijl_ver_minor"))) {
        return false;
    }
    text_format(version, "%d.%d", major(), minor());
    julia->runtime = module;
    julia->line = module_own_symbol(module, "jl_lineno");
    julia->file = module_own_symbol(module, "jl_filename");
    return major() == 1 && minor() >= OLDEST_MINOR && minor() <= NEWEST_MINOR && julia->file &&
           bind_function(&julia->frames_at, module_symbol(module, "jl_getFunctionInfo")) &&
           bind_function(&julia->unwinder.backtrace, libgcc_symbol("_Unwind_Backtrace")) &&
           bind_function(&julia->unwinder.address, libgcc_symbol("_Unwind_GetIP")) &&
           bind_function(&julia->unwinder.frame, libgcc_symbol("_Unwind_GetCFA")) &&
           bind_function(&julia->unwinder.general_register, libgcc_symbol("_Unwind_GetGR"));
}

static const Unwinder *unwinder(const void *state) {
    return &((const Julia *)state)->unwinder;
}

/* The native path says all else. Another thread may be running the top level meanwhile. */
__attribute__((no_sanitize("thread"))) static uint64_t path_key(const void *state) {
    const Julia *julia = state;
    return nonzero(mix((uintptr_t)*julia->file, (uint64_t)*julia->line));
}

static bool is_in_base(const char *file) {
    return starts_with(file, "./");
}

/* Base reaches one callback by several ways, as `sum` does, so only its outermost frame stays. */
static bool add_frame(Stack *stack, const char *function, const char *file, int line) {
    if (stack->count > 0 && is_in_base(file) && is_in_base(stack->frames[stack->count - 1].file)) {
        stack_truncate(stack, stack->count - 1);
    }
    return stack_push(stack, (FrameSource){.function = function,
                                           .file = file,
                                           .module = language_modules[LANGUAGE_JULIA],
                                           .line = (uint64_t)line});
}

static bool add_frames_at(const Julia *julia, const char *return_address, Stack *stack) {
    JuliaFrame *frames = NULL;
    int count = julia->frames_at(&frames, (uintptr_t)return_address - 1, true, false);
    bool added = true;
    for (int i = 0; i < count; i++) {
        if (!frames[i].is_c && frames[i].function && frames[i].file && frames[i].line > 0) {
            added = added && add_frame(stack, frames[i].function, frames[i].file, frames[i].line);
        }
        host_free(frames[i].function);
        host_free(frames[i].file);
    }
    host_free(frames);
    return added;
}

static bool evaluates_top_level(const char *return_address) {
    const char *name = exported_name(return_address - 1);
    return name && strstr(name, "jl_toplevel_eval");
}

/* It holds only Base and the standard library. Another image may hold the user's code. */
static bool is_stock_image(const Module *module) {
    return module && strcmp(module_name(module), "sys.so") == 0 &&
           strcmp(program_invocation_short_name, "julia") == 0;
}

/* A statement with a loop is compiled, and has had a frame. */
static bool add_statement(const Julia *julia, const Stack *inner, Stack *stack) {
    static const char top_level[] = "top-level scope";
    bool has_frame =
        inner->count > 0 && strcmp(inner->frames[inner->count - 1].function, top_level) == 0;
    return has_frame || *julia->line <= 0 ||
           add_frame(stack, top_level, *julia->file, *julia->line);
}

/* Julia takes a tenth of a second for the first name in its own image, so such a frame is named
 * only where the user's code calls it. */
static bool add_frames(const void *state, NativeFrames native, Stack *stack, Text *note) {
    (void)note;
    const Julia *julia = state;
    const char *unnamed = NULL;
    bool added = true;
    for (size_t i = 0, ends = false; i < native.count && added && !ends; i++) {
        const char *address = native.addresses[i];
        const Module *module = module_at(address - 1);
        Stack here = {0};
        if (is_stock_image(module)) {
            unnamed = address;
        } else if (module != julia->runtime) {
            added = add_frames_at(julia, address, &here);
        } else if ((ends = evaluates_top_level(address))) {
            added = add_statement(julia, stack, &here);
        }
        if (unnamed && here.count > 0) {
            added = added && (!frame_is_users(here.frames) || add_frames_at(julia, unnamed, stack));
            unnamed = NULL;
        }
        for (size_t j = 0; added && j < here.count; j++) {
            const Frame *frame = &here.frames[j];
            added = add_frame(stack, frame->function, frame->file, (int)frame->line);
        }
        stack_free(&here);
    }
    return added;
}

const Language julia_language = {.name = "Julia",
                                 .symbol = "jl_lineno",
                                 .state_bytes = sizeof(Julia),
                                 .detect = detect,
                                 .path_key = path_key,
                                 .add_frames = add_frames,
                                 .unwinder = unwinder};
