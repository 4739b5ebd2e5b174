/* Julia's frames are native ones. Its runtime names them, and has told the shared libgcc how to
 * cross the code that it generates. */
#include "core/base/mix.h"
#include "shim/callers/language.h"

#include <dlfcn.h>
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
    return library_symbol("libgcc_s.so.1", name);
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
        free(frames[i].function);
        free(frames[i].file);
    }
    free(frames);
    return added;
}

static bool evaluates_top_level(const char *return_address) {
    Dl_info info;
    return dladdr(return_address - 1, &info) && info.dli_sname &&
           strstr(info.dli_sname, "jl_toplevel_eval");
}

static bool add_frames(const void *state, NativeFrames native, Stack *stack, Text *note) {
    (void)note;
    static const char top_level[] = "top-level scope";
    const Julia *julia = state;
    bool added = true;
    for (size_t i = 0; i < native.count && added; i++) {
        if (module_at(native.addresses[i] - 1) != julia->runtime) {
            added = add_frames_at(julia, native.addresses[i], stack);
        } else if (evaluates_top_level(native.addresses[i])) {
            /* A statement with a loop is compiled, and has had a frame. */
            bool has_frame = stack->count > 0 &&
                             strcmp(stack->frames[stack->count - 1].function, top_level) == 0;
            return has_frame || *julia->line <= 0 ||
                   add_frame(stack, top_level, *julia->file, *julia->line);
        }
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
