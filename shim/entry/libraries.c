#include "shim/entry/libraries.h"

#include "shim/blas/vendors.h"
#include "shim/entry/wrapping.h"
#include "shim/host/message.h"
#include "shim/host/settings.h"
#include "shim/trace/output.h"

#include <errno.h>

static _Atomic(uint64_t) known_loads;
static uint64_t known_unloads;
static _Atomic(const char *) failure;

bool libraries_have_changed(void) {
    return loader_counts().loads != known_loads;
}

const char *libraries_failure(void) {
    return failure;
}

static void fail_to_wrap(const char *path, const char *reason, const char *cause) {
    static char clause[LONGEST_CAUSE + 1];
    path = path[0] ? path : program_invocation_name;
    if (settings.debug) {
        message("debug: passed over ", path, ": ", reason, cause, NULL);
    }
    if (!failure) {
        const char *parts[] = {base_name(path), " could not be wrapped: ", reason, cause};
        for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
            strncat(clause, parts[i], LONGEST_CAUSE - strlen(clause));
        }
        failure = clause;
    }
}

/* The same file may have been loaded anew at the same place, with its symbols as they were. */
static bool is_still_wrapped(const Binding *binding) {
    ElfObject object;
    for (size_t i = 0; elf_object_at(i, &object); i++) {
        if (object.dynamic == binding->library) {
            return elf_segment_at(&object, (uintptr_t)&binding->symbol->st_value) &&
                   elf_address_of(&object, binding->symbol) == thunk_of(binding);
        }
    }
    return false;
}

static void release_unloaded(void) {
    const Elf64_Dyn *judged = NULL;
    bool is_loaded = false;
    for (Binding *binding = bindings; binding < bindings_end(); binding++) {
        if (!binding->original) {
            continue;
        }
        if (binding->library != judged) {
            judged = binding->library;
            is_loaded = is_still_wrapped(binding);
        }
        if (!is_loaded) {
            binding_release(binding);
        }
    }
}

static void take_in(const ElfObject *object) {
    if (elf_segment_at(object, (uintptr_t)thunk_pool)) {
        return;
    }
    vendors_note_load(object);
    int refusal = wrap_library(object);
    if (refusal == ENOSPC) {
        fail_to_wrap(object->path, "too many BLAS functions are loaded at once", "");
    } else if (refusal) {
        fail_to_wrap(object->path,
                     "the system refused write access to its symbols: ", cause_of(refusal));
    }
}

void libraries_update(void) {
    LoaderCounts counts = loader_counts();
    if (counts.unloads != known_unloads) {
        known_unloads = counts.unloads;
        release_unloaded();
    }
    /* The new ones are last. Loads that failed or were undone only make us look at some again. */
    size_t count = elf_object_count();
    uint64_t added = counts.loads - known_loads;
    ElfObject object;
    for (size_t i = added < count ? count - added : 0; i < count && elf_object_at(i, &object);
         i++) {
        take_in(&object);
    }
    known_loads = counts.loads;
}

static void find_unwrapped_among(const struct link_map *first, const char *reason) {
    for (const struct link_map *module = first; module && !failure; module = module->l_next) {
        if (has_unwrapped_routine(module)) {
            fail_to_wrap(module->l_name, reason, "");
        }
    }
}

/* In the second version of the loader's record, from glibc 2.35 on. */
typedef struct LinkSpace {
    struct r_debug base;
    const struct LinkSpace *next;
} LinkSpace;

void libraries_find_unwrapped(void) {
    find_unwrapped_among(_r_debug.r_map, "it was linked without the usual start files");
    const LinkSpace *space = (const void *)&_r_debug;
    __asm__("" : "+r"(space)); /* the header declares only the first version */
    while (space->base.r_version >= 2 && (space = space->next)) {
        find_unwrapped_among(space->base.r_map, "it was loaded with dlmopen");
    }
}
