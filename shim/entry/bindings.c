#include "shim/entry/bindings.h"

#include "core/content/fingerprint.h"
#include "shim/host/message.h"
#include "shim/host/modules.h"
#include "shim/host/settings.h"

#include <dlfcn.h>

/* Common storage comes last, so this does not spread the small variables over more pages. */
__attribute__((common)) Binding bindings[THUNK_COUNT];
_Static_assert(sizeof(Binding) == BINDING_BYTES && offsetof(Binding, original) == 0 &&
                   offsetof(Binding, small_calls) == SMALL_CALLS_OFFSET &&
                   offsetof(SmallCalls, words) == sizeof(uint32_t),
               "the thunks' entry reads a binding");
static atomic_size_t ever_used;
static size_t first_free; /* none is free below it */

Binding *binding_add(const ElfObject *library, const Elf64_Sym *symbol, Spelling spelling,
                     const void *original) {
    while (first_free < THUNK_COUNT && bindings[first_free].original) {
        first_free++;
    }
    if (first_free == THUNK_COUNT) {
        return NULL;
    }
    Binding *binding = &bindings[first_free];
    binding->name = library->names + symbol->st_name;
    binding->symbol = symbol;
    binding->library = library->dynamic;
    binding->spelling = spelling;
    binding->words = signature_of(spelling).words;
    binding->fetched_by_handle = binding->has_nested = false;
    binding->callee.routine = spelling_routine(spelling);
    binding->callee.key =
        fingerprint_bytes(fingerprint_bytes(0, span_of(library->path)), span_of(binding->name));
    binding->callee.function = NULL;
    binding->small_calls = (SmallCalls){0};
    binding->surveys.is_ready = false;
    binding->original = original;
    ever_used = first_free < ever_used ? ever_used : first_free + 1;
    return binding;
}

void binding_release(Binding *binding) {
    size_t index = (size_t)(binding - bindings);
    binding->original = NULL;
    first_free = index < first_free ? index : first_free;
}

Binding *bindings_end(void) {
    return bindings + ever_used;
}

Binding *binding_of_thunk(uintptr_t address) {
    uintptr_t offset = address - (uintptr_t)thunk_pool;
    bool is_thunk = offset < sizeof thunk_pool && offset % THUNK_BYTES == 0;
    return is_thunk && bindings[offset / THUNK_BYTES].original ? &bindings[offset / THUNK_BYTES]
                                                               : NULL;
}

/* NULL where OPSCOPE_BLAS is unset, or its library lacks the name. */
static const void *find_override(const Binding *binding) {
    static atomic_bool warned;
    if (!settings.blas[0]) {
        return NULL;
    }
    void *handle = dlopen(settings.blas, RTLD_LAZY | RTLD_LOCAL);
    if (!handle && !atomic_exchange(&warned, true)) {
        const char *cause = dlerror();
        message("cannot load OPSCOPE_BLAS (", cause ? cause : settings.blas,
                "); using the program's own BLAS", NULL);
    }
    const void *symbol = handle ? dlsym(handle, spelling_name(binding->spelling).text) : NULL;
    (void)dlerror(); /* our failures are not the host's */
    const Binding *wrapped = binding_of_thunk((uintptr_t)symbol);
    return wrapped ? wrapped->original : symbol;
}

static void explain(const Binding *binding, const void *function, Dialect dialect) {
    static const char widths[][20] = {
        [WIDTH_UNKNOWN] = "of unknown width", [WIDTH_32] = "of 32 bits", [WIDTH_64] = "of 64 bits"};
    const Module *library = module_at(function);
    message("debug: ", binding->name, " runs in ", library ? module_name(library) : "?",
            function == binding->original ? "" : ", as OPSCOPE_BLAS asks,", " with integers ",
            widths[dialect.width], NULL);
}

/* Threads that race here store the same values. */
void binding_prepare(Binding *binding) {
    const void *function = find_override(binding);
    function = function ? function : binding->original;
    Interface interface = library_interface(binding->spelling, function);
    if (settings.debug) {
        explain(binding, function, interface.dialect);
    }
    binding->dialect = interface.dialect;
    binding->callee.thread_count = interface.thread_count;
    binding->callee.function = function;
    binding_follow_settings(binding);
}

void binding_follow_settings(Binding *binding) {
    if (binding->original && binding->callee.function == binding->original) {
        binding->small_calls =
            settings.records ? (SmallCalls){0} : small_calls_of(binding->spelling, binding->words);
    }
}
