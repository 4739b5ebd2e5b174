#include "shim/callers/path_names.h"

#include "shim/callers/symbols.h"

static bool is_in(const char *return_address, const char *const *library_prefixes) {
    const Module *module = module_at(return_address - 1);
    for (; module && !module_is_program(module) && *library_prefixes; library_prefixes++) {
        if (strncmp(module_name(module), *library_prefixes, strlen(*library_prefixes)) == 0) {
            return true;
        }
    }
    return false;
}

/* One LAPACK routine reaches BLAS by dozens of paths, none of which its caller can change. */
static size_t count_lapack_frames(const CallPoint *point) {
    static const char *const libraries[] = {
        "liblapack", "libRlapack", "libopenblas", "libscipy_openblas", "libblas.", "libblas64.",
        "libcblas",  "libblis",    "libflame",    "libflexiblas",      "libmkl_",  NULL};
    size_t count = 0;
    while (count < point->count && is_in(point->addresses[count], libraries)) {
        count++;
    }
    return count;
}

/* Leaves out what runs before main or a thread's start function. */
static size_t count_own_frames(const CallPoint *point) {
    static const char *const runtime[] = {"libc.so",    "libpthread.so", "ld-linux",
                                          "libasan.so", "libtsan.so",    NULL};
    size_t count = point->count;
    const Module *outermost = module_at(point->addresses[count - 1] - 1);
    if (count > 2 && count < MOST_NATIVE_FRAMES && (!outermost || module_is_program(outermost)) &&
        is_in(point->addresses[count - 2], runtime)) {
        count--; /* _start */
    }
    while (count > 1 && is_in(point->addresses[count - 1], runtime)) {
        count--;
    }
    return count;
}

bool name_call_path(const CallPoint *point, Stack *stack) {
    size_t folded = count_lapack_frames(point);
    if (folded > 0 && !symbols_add_function(point->addresses[folded - 1], stack)) {
        return false;
    }
    if (point->interpreter.layout) {
        return python_add_frames(&point->interpreter, stack);
    }
    size_t count = count_own_frames(point);
    for (size_t i = folded; i < count; i++) {
        if (!symbols_add_frames(point->addresses[i], stack)) {
            return false;
        }
    }
    return true;
}
