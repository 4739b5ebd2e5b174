/* What stands behind each thunk. Nothing here allocates. Only a thread that has the loader to
 * itself adds or releases bindings; any thread may look them up. */
#ifndef OPSCOPE_SHIM_ENTRY_BINDINGS_H
#define OPSCOPE_SHIM_ENTRY_BINDINGS_H

#include "shim/blas/callee.h"
#include "shim/blas/library.h"
#include "shim/cache/small_calls.h"
#include "shim/entry/thunks.h"
#include "shim/host/elf_object.h"

/* One exported name of one loaded library. */
typedef struct Binding {
    /* What the symbol stood for; NULL for a free binding. Each starts a cache line. */
    _Alignas(64) _Atomic(const void *) original;
    Callee callee;
    _Atomic(SmallCalls) small_calls; /* which go straight to the original */
    bool is_timed_only;
    WordCount words;
    _Atomic(Dialect) dialect; /* set before the callee's function */
    atomic_bool fetched_by_handle;
    atomic_bool has_nested;        /* it has called another binding */
    atomic_bool tries_faster_ways; /* under the present settings */
    const Elf64_Dyn *library;      /* its dynamic section, which stands for it */
    const Elf64_Sym *symbol;
    const char *name;
    LibrarySlot surveys;
    _Atomic(struct FasterLibrary *) faster; /* NULL where no faster way is for it */
} Binding;

extern Binding bindings[THUNK_COUNT] __attribute__((visibility("hidden")));

/* NULL when every thunk that it may have is in use. */
Binding *binding_add(const ElfObject *library, const Elf64_Sym *symbol, Spelling spelling,
                     const void *original);
void binding_release(Binding *binding);

/* One past the last binding that was ever in use. */
Binding *bindings_end(void);

static inline uintptr_t thunk_of(const Binding *binding) {
    return (uintptr_t)thunk_pool[binding - bindings];
}

/* NULL for an address that is no thunk in use. */
Binding *binding_of_thunk(uintptr_t address);

static inline void binding_note_nested_call(Binding *outer) {
    if (!atomic_load_explicit(&outer->has_nested, memory_order_relaxed)) {
        outer->has_nested = true;
    }
}

/* Settles which function runs, which it returns, and how that reads its arguments. Calls the
 * loader. */
const void *prepare_binding(Binding *binding);

/* Settles which of its calls are passed over, and whether they try the faster ways. */
void binding_follow_settings(Binding *binding);

#endif
