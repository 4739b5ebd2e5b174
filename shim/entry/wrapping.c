#include "shim/entry/wrapping.h"

#include "shim/blas/timed_arguments.h"
#include "shim/host/message.h"
#include "shim/host/modules.h"
#include "shim/host/patcher.h"
#include "shim/host/settings.h"

#include <errno.h>

typedef struct {
    const ElfObject *library;
    Patcher patcher;
    int refusal;
    uintptr_t lowest, highest; /* of the functions that were wrapped */
    bool has_aliases;
    bool has_lapack[CONVENTION_COUNT][RENAMING_COUNT];
    char listed[800]; /* names that wait for a line of debug output */
} Wrapping;

static const char *shown_path(const ElfObject *library) {
    return library->path[0] ? library->path : program_invocation_name;
}

static void print_listed(Wrapping *wrapping) {
    if (wrapping->listed[0]) {
        message("debug: wrapped in ", shown_path(wrapping->library), ":", wrapping->listed, NULL);
        wrapping->listed[0] = '\0';
    }
}

static void list_wrapped(Wrapping *wrapping, const char *name) {
    if (strlen(wrapping->listed) + sizeof(SymbolName) >= sizeof wrapping->listed) {
        print_listed(wrapping);
    }
    stpcpy(stpcpy(strchr(wrapping->listed, '\0'), " "), name);
}

static void pass_over(const ElfObject *library, const char *name, const char *reason) {
    if (settings.debug) {
        message("debug: passed over ", name, " in ", shown_path(library), ": ", reason, NULL);
    }
}

static bool is_function(const Elf64_Sym *symbol) {
    return ELF64_ST_TYPE(symbol->st_info) == STT_FUNC ||
           ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC;
}

/* Why a symbol is not the routine that its name suggests, or NULL. */
static const char *objection_to(const ElfObject *library, const Elf64_Sym *symbol,
                                Spelling spelling) {
    const char *companion = traits_of(spelling_routine(spelling))->companion;
    if (companion[0] && !elf_next_definition(library, companion, NULL)) {
        return "another routine has that name too";
    }
    return is_function(symbol) ? NULL : "it is not a function";
}

static void point_to_thunk(Wrapping *wrapping, Elf64_Sym *symbol, const Binding *binding) {
    const ElfObject *library = wrapping->library;
    if (!patcher_unlock(&wrapping->patcher, &symbol->st_info)) {
        wrapping->refusal = errno;
        return;
    }
    symbol->st_info = ELF64_ST_INFO(ELF64_ST_BIND(symbol->st_info), STT_FUNC);
    if (!patcher_store(&wrapping->patcher, &symbol->st_value, thunk_of(binding) - library->base)) {
        wrapping->refusal = errno;
    }
    if (settings.debug) {
        list_wrapped(wrapping, library->names + symbol->st_name);
    }
}

/* NULL where that is refused. A routine that is only timed can do without a thunk. */
static const Binding *wrap_symbol(Wrapping *wrapping, Elf64_Sym *symbol, Spelling spelling) {
    const ElfObject *library = wrapping->library;
    if (!patcher_unlock(&wrapping->patcher, &symbol->st_info)) {
        wrapping->refusal = errno;
        return NULL;
    }
    Binding *binding = binding_add(library, symbol, spelling, elf_value_of(library, symbol));
    if (!binding && is_timed_only(spelling_routine(spelling))) {
        pass_over(library, library->names + symbol->st_name, "too many are timed already");
    } else if (!binding) {
        wrapping->refusal = ENOSPC;
    } else {
        point_to_thunk(wrapping, symbol, binding);
        uintptr_t original = (uintptr_t)binding->original;
        wrapping->lowest = original < wrapping->lowest ? original : wrapping->lowest;
        wrapping->highest = original > wrapping->highest ? original : wrapping->highest;
    }
    return binding;
}

/* They share the thunk, as they share the function. */
static void wrap_aliases(Wrapping *wrapping, const Binding *binding, uintptr_t address) {
    const ElfObject *library = wrapping->library;
    for (size_t i = 0; i < ALIAS_COUNT; i++) {
        SymbolName alias = spelling_alias(binding->callee.spelling, i);
        Elf64_Sym *symbol = NULL;
        while (alias.text[0] && (symbol = elf_next_definition(library, alias.text, symbol))) {
            if (is_function(symbol) && elf_address_of(library, symbol) == address) {
                point_to_thunk(wrapping, symbol, binding);
                wrapping->has_aliases = true;
            } else if (!binding_of_thunk(elf_address_of(library, symbol))) {
                pass_over(library, alias.text, "it is not another name of the standard function");
            }
        }
    }
}

static void wrap_spelling(Wrapping *wrapping, Spelling spelling) {
    const ElfObject *library = wrapping->library;
    Routine routine = spelling_routine(spelling);
    SymbolName name = spelling_name(spelling);
    for (Elf64_Sym *symbol = NULL; (symbol = elf_next_definition(library, name.text, symbol));) {
        uintptr_t address = elf_address_of(library, symbol);
        const char *objection = objection_to(library, symbol, spelling);
        const Binding *binding = NULL;
        if (objection) {
            pass_over(library, name.text, objection);
        } else if (elf_segment_at(library, address)) {
            binding = wrap_symbol(wrapping, symbol, spelling);
        } else if (!binding_of_thunk(address)) {
            pass_over(library, name.text, "another tool has redirected it");
        }
        /* Thousands are only timed, and a library has aliases for all or none. */
        if (binding && (!is_timed_only(routine) || wrapping->has_aliases)) {
            wrap_aliases(wrapping, binding, address);
        }
        wrapping->has_lapack[spelling.convention][spelling.renaming] |=
            binding && traits_of(routine)->origin == ORIGIN_LAPACK;
    }
}

static void wrap_spellings(Wrapping *wrapping, Spellings spellings) {
    for (size_t i = 0; i < spellings.count && !wrapping->refusal; i++) {
        if (elf_may_define(wrapping->library, spellings.items[i].hash)) {
            wrap_spelling(wrapping, spellings.items[i]);
        }
    }
}

/* Only as the library spells its other LAPACK routines, and Fortran's names first. */
static void wrap_timed_lapack(Wrapping *wrapping) {
    for (unsigned form = 0; form < CONVENTION_COUNT * RENAMING_COUNT; form++) {
        Spelling like = {.convention = form / RENAMING_COUNT, .renaming = form % RENAMING_COUNT};
        for (Family family = FAMILY_COUNT;
             wrapping->has_lapack[like.convention][like.renaming] && family < ANY_FAMILY_COUNT;
             family++) {
            Spelling items[MOST_SPELLINGS_A_FAMILY];
            like.family = (uint16_t)family;
            if (ROUTINE_TRAITS[family].origin == ORIGIN_LAPACK && timed_words(like).declared > 0) {
                size_t count = (size_t)(add_spellings_like(like, family, items) - items);
                wrap_spellings(wrapping, (Spellings){items, count});
            }
        }
    }
}

/* The thunk for a word that the loader bound to this name in the library, or 0. Both must agree:
 * several names can have one address, and the host may have stored something else there. */
static uintptr_t thunk_for(const ElfObject *library, const char *name, uintptr_t word) {
    for (Elf64_Sym *symbol = NULL; (symbol = elf_next_definition(library, name, symbol));) {
        const Binding *binding = binding_of_thunk(elf_address_of(library, symbol));
        if (binding && (uintptr_t)binding->original == word) {
            return thunk_of(binding);
        }
    }
    return 0;
}

/* Sanitizers would take the host's tables for memory that is not ours to read. */
__attribute__((no_sanitize("address", "thread"))) static void rebind(Wrapping *wrapping,
                                                                     const ElfObject *user) {
    Patcher patcher = {.object = user};
    for (size_t table = 0; table < RELOCATION_TABLES; table++) {
        for (size_t i = 0; i < user->relocations[table].count; i++) {
            const Elf64_Rela *relocation = &user->relocations[table].items[i];
            uintptr_t *word = (uintptr_t *)(user->base + relocation->r_offset);
            if (!relocation_holds_address(relocation) || (uintptr_t)word % sizeof *word != 0 ||
                *word < wrapping->lowest || *word > wrapping->highest) {
                continue;
            }
            const char *name = user->names + user->symbols[ELF64_R_SYM(relocation->r_info)].st_name;
            uintptr_t thunk = thunk_for(wrapping->library, name, *word);
            if (thunk && !patcher_store(&patcher, word, thunk)) {
                wrapping->refusal = errno;
            }
        }
    }
    patcher_finish(&patcher);
}

/* A process without BLAS should not pay for thousands of names: most have only these objects. */
static Spellings spellings_to_try(const ElfObject *object) {
    static const char *const runtime[] = {"libc.so.6", "ld-linux-", "linux-vdso.",
                                          "libopscope_shim.", NULL};
    for (const char *const *name = runtime; *name; name++) {
        if (strncmp(base_name(object->path), *name, strlen(*name)) == 0) {
            return (Spellings){0};
        }
    }
    return elf_may_export_functions(object) ? all_spellings() : (Spellings){0};
}

int wrap_library(const ElfObject *library) {
    Wrapping wrapping = {.library = library, .patcher = {.object = library}, .lowest = UINTPTR_MAX};
    wrap_spellings(&wrapping, spellings_to_try(library));
    wrap_timed_lapack(&wrapping);
    patcher_finish(&wrapping.patcher);
    print_listed(&wrapping);
    ElfObject user;
    for (size_t i = 0; wrapping.highest > 0 && elf_object_at(i, &user); i++) {
        rebind(&wrapping, &user);
    }
    return wrapping.refusal;
}

bool has_unwrapped_routine(const struct link_map *module) {
    ElfObject object = elf_object_of(module);
    Spellings spellings = spellings_to_try(&object);
    for (size_t i = 0; i < spellings.count; i++) {
        const Spelling *at = &spellings.items[i];
        const Elf64_Sym *symbol = elf_may_define(&object, at->hash)
                                      ? elf_next_definition(&object, spelling_name(*at).text, NULL)
                                      : NULL;
        if (symbol && !is_timed_only(spelling_routine(*at)) &&
            !objection_to(&object, symbol, *at) &&
            module_at((const void *)elf_address_of(&object, symbol)) == module) {
            return true;
        }
    }
    return false;
}
