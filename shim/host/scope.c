#include "shim/host/scope.h"

#include "shim/host/elf_object.h"

typedef struct {
    bool (*matches)(const Module *module, const char *wanted);
    const char *wanted;
    const Module *previous, *found;
} ModuleSearch;

static int search_list(struct dl_phdr_info *info, size_t size, void *state) {
    (void)info;
    (void)size;
    ModuleSearch *search = state;
    bool is_past = !search->previous;
    for (const Module *module = program_module(); module && !search->found;
         module = module->l_next) {
        search->found = is_past && search->matches(module, search->wanted) ? module : NULL;
        is_past |= module == search->previous;
    }
    return 1;
}

/* No module comes or goes during a call back from dl_iterate_phdr. */
static const Module *find_module(ModuleSearch search) {
    dl_iterate_phdr(search_list, &search);
    return search.found;
}

typedef struct Alias {
    const char *name;
    const struct Alias *next;
} Alias;

/* How glibc's link map goes on. Only here does it say that libblas.so.3 and liblapack.so.3 were
 * links to one file. */
typedef struct {
    Module module;
    const Module *real;
    Lmid_t space;
    const Alias *aliases;
} LongerModule;

static bool has_name(const Module *module, const char *name) {
    for (const Alias *alias = ((const LongerModule *)module)->aliases; alias; alias = alias->next) {
        if (strcmp(alias->name, name) == 0) {
            return true;
        }
    }
    /* The loader has expanded any $ORIGIN in a path. */
    return strchr(name, '/') && strcmp(base_name(module->l_name), base_name(name)) == 0;
}

static bool has_prefix(const Module *module, const char *prefix) {
    return starts_with(base_name(module->l_name), prefix);
}

static bool defines(const Module *module, const char *symbol) {
    ElfObject object = elf_object_of(module);
    return elf_next_definition(&object, symbol, NULL) != NULL;
}

const Module *module_named(const char *name) {
    return find_module((ModuleSearch){.matches = has_name, .wanted = name});
}

const Module *module_with_prefix(const char *prefix, const Module *previous) {
    return find_module(
        (ModuleSearch){.matches = has_prefix, .wanted = prefix, .previous = previous});
}

const Module *module_defining(const char *symbol, const Module *previous) {
    return find_module((ModuleSearch){.matches = defines, .wanted = symbol, .previous = previous});
}

bool scope_has(const Scope *scope, const Module *module) {
    for (size_t i = 0; i < scope->count; i++) {
        if (scope->items[i] == module) {
            return true;
        }
    }
    return false;
}

static void add_once(Scope *scope, const Module *module) {
    if (!module || scope_has(scope, module)) {
        return;
    }
    if (scope->count < MOST_IN_SCOPE) {
        scope->items[scope->count++] = module;
    } else {
        scope->is_cut_short = true;
    }
}

void scope_add(Scope *scope, const Module *module) {
    size_t next = scope->count;
    add_once(scope, module);
    for (; next < scope->count; next++) {
        ElfObject object = elf_object_of(scope->items[next]);
        for (const Elf64_Dyn *entry = object.dynamic; entry && entry->d_tag != DT_NULL; entry++) {
            if (entry->d_tag == DT_NEEDED) {
                add_once(scope, module_named(object.names + entry->d_un.d_val));
            }
        }
    }
}

void *module_own_symbol(const Module *module, const char *name) {
    ElfObject object = module ? elf_object_of(module) : (ElfObject){0};
    const Elf64_Sym *symbol = elf_next_definition(&object, name, NULL);
    return symbol ? elf_value_of(&object, symbol) : NULL;
}

void *scope_symbol(const Scope *scope, const char *name) {
    void *symbol = NULL;
    for (size_t i = 0; i < scope->count && !symbol; i++) {
        symbol = module_own_symbol(scope->items[i], name);
    }
    return symbol;
}

void *module_symbol(const Module *module, const char *name) {
    void *symbol = module_own_symbol(module, name);
    if (symbol) {
        return symbol;
    }
    Scope scope = {0};
    scope_add(&scope, module);
    return scope_symbol(&scope, name);
}
