/* Recording or caching one block of a program, which has loaded the shim itself. The Python package
 * finds these by name. */
#include "shim/cache/folder.h"
#include "shim/cache/process_totals.h"
#include "shim/cache/store.h"
#include "shim/entry/bindings.h"
#include "shim/entry/exported.h"
#include "shim/entry/life_cycle.h"
#include "shim/entry/loader.h"
#include "shim/host/modules.h"
#include "shim/host/patcher.h"
#include "shim/host/settings.h"

#include <dlfcn.h>

EXPORTED void opscope_restart(int loses_calls);
EXPORTED int opscope_is_recording(void);
EXPORTED const char *opscope_trace_path(void);
EXPORTED int opscope_share_totals(void);
EXPORTED const char *opscope_read_totals(uint64_t *served, uint64_t *different);

/* The functions of exit_hooks.c, where the loader has bound an object to the C library's. */
__attribute__((no_sanitize("address", "thread"))) static void bind_to_hooks(const ElfObject *user,
                                                                            const ElfObject *shim) {
    Patcher patcher = {.object = user};
    for (size_t table = 0; table < RELOCATION_TABLES; table++) {
        for (size_t i = 0; i < user->relocations[table].count; i++) {
            const Elf64_Rela *relocation = &user->relocations[table].items[i];
            const Elf64_Sym *symbol =
                relocation_holds_address(relocation) && relocation->r_addend == 0
                    ? &user->symbols[ELF64_R_SYM(relocation->r_info)]
                    : NULL;
            const char *name =
                symbol && symbol->st_shndx == SHN_UNDEF ? user->names + symbol->st_name : "";
            bool ends_process = strcmp(name, "_exit") == 0 || strcmp(name, "kill") == 0 ||
                                starts_with(name, "exec");
            const Elf64_Sym *hook = ends_process ? elf_next_definition(shim, name, NULL) : NULL;
            if (hook) {
                patcher_store(&patcher, (uintptr_t *)(user->base + relocation->r_offset),
                              elf_address_of(shim, hook));
            }
        }
    }
    patcher_finish(&patcher);
}

/* A shim that was not preloaded comes after the C library in the loader's order. */
static void take_over_exits(void) {
    static bool is_done;
    if (is_done || module_at(look_up_directly(RTLD_DEFAULT, "daemon")) == shim_module()) {
        return;
    }
    is_done = true;
    ElfObject shim = elf_object_of(shim_module());
    ElfObject user;
    for (size_t i = 0; elf_object_at(i, &user); i++) {
        if (user.dynamic != shim.dynamic) {
            bind_to_hooks(&user, &shim);
        }
    }
}

void opscope_restart(int loses_calls) {
    shim_load();
    with_loader_lock(take_over_exits);
    totals_unshare();
    folder_forget_failures();
    restart_recording(loses_calls);
    for (Binding *binding = bindings; binding < bindings_end(); binding++) {
        binding_follow_settings(binding);
    }
    if (!settings.cache.is_on) {
        store_clear();
    }
}

int opscope_is_recording(void) {
    return settings.records;
}

const char *opscope_trace_path(void) {
    return trace_path();
}

/* A descriptor for TOTALS_VARIABLE to name, or -1. */
int opscope_share_totals(void) {
    return totals_create();
}

/* Returns the closing line. */
const char *opscope_read_totals(uint64_t *served, uint64_t *different) {
    static char bytes[TOTALS_LINE_BYTES];
    totals_share();
    totals_describe(cache_totals(), true, &(Text){.data = bytes, .capacity = sizeof bytes});
    *served = totals_served(cache_totals());
    *different = cache_totals()->different;
    return bytes;
}
