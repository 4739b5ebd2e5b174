#include "shim/entry/bindings.h"

#include "core/content/fingerprint.h"
#include "shim/blas/timed_arguments.h"
#include "shim/faster/faster.h"
#include "shim/host/message.h"
#include "shim/host/modules.h"
#include "shim/host/settings.h"
#include "shim/host/slow_path.h"

#include <dlfcn.h>
#include <stdlib.h>

/* Common storage comes last, so this does not spread the small variables over more pages. */
__attribute__((common)) Binding bindings[THUNK_COUNT];
_Static_assert(sizeof(Binding) == BINDING_BYTES && offsetof(Binding, original) == 0 &&
                   offsetof(Binding, small_calls) == SMALL_CALLS_OFFSET &&
                   offsetof(Binding, is_timed_only) == IS_TIMED_OFFSET &&
                   offsetof(SmallCalls, words) == sizeof(uint32_t),
               "the thunks' entry reads a binding");
static atomic_size_t ever_used;
static size_t first_free; /* none is free below it */
static size_t used_count, timed_count;

/* Those whose length is sure to be the first argument. */
static SmallCalls short_vectors_of(Spelling spelling) {
    const RoutineTraits *traits = traits_of(spelling_routine(spelling));
    bool is_fortran = spelling.convention == CONVENTION_FORTRAN;
    bool has_length =
        traits->level == 1 && !(traits->operation == OPERATION_COMPLEX_DOT && is_fortran);
    return (SmallCalls){.limit = has_length ? LONG_STRIDED_VECTOR : 0, .by_reference = is_fortran};
}

Binding *binding_add(const ElfObject *library, const Elf64_Sym *symbol, Spelling spelling,
                     const void *original) {
    while (first_free < THUNK_COUNT && bindings[first_free].original) {
        first_free++;
    }
    bool is_timed = is_timed_only(spelling_routine(spelling));
    if (is_timed ? timed_count == MOST_TIMED_THUNKS
                 : used_count - timed_count == THUNK_COUNT - MOST_TIMED_THUNKS) {
        return NULL;
    }
    used_count++;
    timed_count += is_timed;
    Binding *binding = &bindings[first_free];
    binding->name = library->names + symbol->st_name;
    binding->symbol = symbol;
    binding->library = library->dynamic;
    binding->callee.spelling = spelling;
    binding->is_timed_only = is_timed;
    binding->words = is_timed ? (WordCount){0} : signature_of(spelling).words;
    binding->fetched_by_handle = binding->has_nested = binding->tries_faster_ways = false;
    binding->callee.routine = spelling_routine(spelling);
    binding->callee.key =
        fingerprint_bytes(fingerprint_bytes(0, span_of(library->path)), span_of(binding->name));
    binding->callee.function = NULL;
    binding->small_calls = is_timed ? short_vectors_of(spelling) : (SmallCalls){0};
    binding->surveys.is_ready = false;
    binding->original = original;
    ever_used = first_free < ever_used ? ever_used : first_free + 1;
    return binding;
}

void binding_release(Binding *binding) {
    size_t index = (size_t)(binding - bindings);
    binding->original = NULL;
    free(atomic_exchange(&binding->faster, NULL));
    used_count--;
    timed_count -= binding->is_timed_only;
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
    const void *symbol =
        handle ? dlsym(handle, spelling_name(binding->callee.spelling).text) : NULL;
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

/* OPSCOPE_BLAS does not reach it. */
static void prepare_timed(Binding *binding) {
    Spelling spelling = binding->callee.spelling;
    WordCount words = timed_words(spelling);
    if (traits_of(binding->callee.routine)->operation == OPERATION_COMPLEX_DOT &&
        spelling.convention == CONVENTION_FORTRAN) {
        words = complex_dot_words(words, binding->original);
    }
    if (traits_of(binding->callee.routine)->operation == OPERATION_COPY) {
        binding->dialect = library_interface(spelling, binding->original).dialect;
    }
    binding->words = words;
    binding->callee.thread_count = NULL;
    binding->callee.function = binding->original;
}

static bool allows_faster_ways(const Binding *binding) {
    return binding->faster && !settings.is_asleep &&
           (settings.cache.level > LEVEL_SAME_BITS || settings.cache.counts_reasons);
}

static void prepare_faster_ways(Binding *binding, Interface interface) {
    Spelling spelling = binding->callee.spelling;
    FasterLibrary *library = !settings.blas[0] && has_faster_ways(spelling, interface.dialect)
                                 ? malloc(sizeof *library)
                                 : NULL;
    if (library) {
        faster_library_survey(library, spelling, binding->original, interface);
        if (!atomic_compare_exchange_strong(&binding->faster, &(FasterLibrary *){NULL}, library)) {
            free(library);
        }
    }
}

static void prepare_described(Binding *binding) {
    const void *function = find_override(binding);
    function = function ? function : binding->original;
    Interface interface = library_interface(binding->callee.spelling, function);
    if (settings.debug) {
        explain(binding, function, interface.dialect);
    }
    binding->dialect = interface.dialect;
    binding->callee.thread_count = interface.thread_count;
    prepare_faster_ways(binding, interface);
    binding->tries_faster_ways = allows_faster_ways(binding);
    binding->callee.function = function;
    binding_follow_settings(binding);
}

/* Threads that race here store the same values. */
__attribute__((noinline)) const void *prepare_binding(Binding *binding) {
    SlowPath slow_path = slow_path_enter();
    (binding->is_timed_only ? prepare_timed : prepare_described)(binding);
    slow_path_leave(slow_path);
    return binding->callee.function;
}

void binding_follow_settings(Binding *binding) {
    if (binding->original && binding->callee.function == binding->original &&
        !binding->is_timed_only) {
        SmallCalls small = settings.records
                               ? (SmallCalls){0}
                               : small_calls_of(binding->callee.spelling, binding->words);
        binding->tries_faster_ways = allows_faster_ways(binding);
        small.is_for_faster_ways =
            binding->tries_faster_ways && serves_small_products(binding->faster);
        binding->small_calls = small;
    }
}
