#include "shim/blas/resolve.h"

#include "shim/host/message.h"
#include "shim/host/modules.h"
#include "shim/host/settings.h"
#include "shim/host/shelter.h"
#include "shim/record/process.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

enum { EXIT_NO_SYMBOL = 127 };

/* Forwarding to a shim, or to a library preloaded before it, would come straight back here. */
static void *if_real(void *symbol) {
    const Module *module = symbol ? module_at(symbol) : NULL;
    for (const Module *earlier = shim_module(); earlier && module; earlier = earlier->l_prev) {
        if (earlier == module) {
            return NULL;
        }
    }
    return module && module_own_symbol(module, "opscope_label") ? NULL : symbol;
}

static void *in_chosen_library(const char *name) {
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
    return handle ? if_real(dlsym(handle, name)) : NULL;
}

static void *in_callers_scope(const char *name, const void *return_address) {
    const Module *caller = module_at(return_address);
    return caller && !module_is_program(caller) ? if_real(library_symbol(caller->l_name, name))
                                                : NULL;
}

static int list_library(struct dl_phdr_info *info, size_t size, void *paths) {
    (void)size;
    if (info->dlpi_name[0]) {
        text_append(paths, (Span){info->dlpi_name, strlen(info->dlpi_name) + 1});
    }
    return 0;
}

/* After a tail call, as from scipy, the caller may have no BLAS in its scope. */
static void *in_any_library(const char *name) {
    Text paths = {0};
    dl_iterate_phdr(list_library, &paths);
    void *symbol = NULL;
    for (size_t at = 0; at < paths.length && !symbol; at += strlen(paths.data + at) + 1) {
        symbol = if_real(library_symbol(paths.data + at, name));
    }
    text_free(&paths);
    return symbol;
}

typedef struct {
    const Module *first, *second;
} Pair;

/* Stops the walk at whichever it meets: 1 for the first, -1 for the second. */
static int meet_either(struct dl_phdr_info *info, size_t size, void *modules) {
    (void)size;
    const Pair *pair = modules;
    if (info->dlpi_name == pair->second->l_name) {
        return -1;
    }
    return info->dlpi_name == pair->first->l_name;
}

static bool was_loaded_before(const void *address, const void *other) {
    Pair pair = {module_at(address), module_at(other)};
    return pair.first && pair.second && dl_iterate_phdr(meet_either, &pair) == 1;
}

static void *find(const char *name, const void *return_address) {
    void *global = if_real(dlsym(RTLD_NEXT, name));
    void *own = in_callers_scope(name, return_address);
    /* A module is bound as it loads, so a BLAS that becomes global afterwards, as torch's MKL does
     * after `import numpy`, does not replace its own. */
    bool global_came_later = global && own && was_loaded_before(return_address, global) &&
                             was_loaded_before(own, global);
    if (global && !global_came_later) {
        return global;
    }
    return own ? own : in_any_library(name);
}

static bool has_suffix_64(const Spelling *spelling) {
    return strstr(spelling->name, "64_") != NULL;
}

/* Another function of the same library, renamed in the same way. */
static void *sibling(const Spelling *spelling, const Module *library, const char *stem) {
    char name[64];
    (void)snprintf(name, sizeof name, "%s%s%s", strstr(spelling->name, "scipy_") ? "scipy_" : "",
                   stem, has_suffix_64(spelling) ? "64_" : "");
    return library ? library_symbol(library->l_name, name) : NULL;
}

/* Plain names say nothing of the width, so ask for the largest of two values with a count that is
 * 2 in 32 bits and negative in 64. A library without isamax is read as 32-bit, which is right
 * either way for values below 2^31. */
static bool has_wide_integers(const Spelling *spelling, const Module *library) {
    const int64_t count = -((int64_t)1 << 32) + 2;
    const int64_t step = 1;
    const float values[] = {1, 2};
    bool fortran = spelling->convention == CONVENTION_FORTRAN;
    void *symbol = sibling(spelling, library, fortran ? "isamax_" : "cblas_isamax");
    int32_t (*largest)(uintptr_t, const float *, uintptr_t);
    memcpy(&largest, &symbol, sizeof largest);
    return symbol && largest(fortran ? (uintptr_t)&count : (uintptr_t)count, values,
                             fortran ? (uintptr_t)&step : (uintptr_t)step) == 0;
}

static Binding bind_to(const Spelling *spelling, void *symbol, bool is_member) {
    const Module *library = module_at(symbol);
    Binding binding = {.address = symbol, .is_member = is_member};
    memcpy(&binding.function, &symbol, sizeof binding.function);
    binding.dialect.wide_integers = has_suffix_64(spelling) || has_wide_integers(spelling, library);
    binding.dialect.allows_conjugate_only = sibling(spelling, library, "openblas_get_config");
    return binding;
}

Binding resolve(const Spelling *spelling, const void *return_address) {
    Shelter shelter = shelter_enter();
    process_load();
    /* A host that probes for a batch function finds ours, even where its BLAS has none. */
    const Spelling *member = spelling->member;
    void *whole = in_chosen_library(spelling->name);
    void *single = member && !whole ? in_chosen_library(member->name) : NULL;
    if (!whole && !single) {
        whole = find(spelling->name, return_address);
        single = member && !whole ? find(member->name, return_address) : NULL;
    }
    if (!whole && !single) {
        message("undefined symbol: ", spelling->name, ": no loaded library has it", NULL);
        _exit(EXIT_NO_SYMBOL);
    }
    Binding binding = bind_to(spelling, whole ? whole : single, !whole);
    (void)dlerror();
    shelter_leave(shelter);
    return binding;
}
