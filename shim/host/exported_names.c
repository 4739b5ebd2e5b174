#include "shim/host/exported_names.h"

#include "core/base/map.h"
#include "core/base/mix.h"
#include "shim/host/elf_object.h"
#include "shim/host/lock.h"
#include "shim/host/modules.h"

#include <dlfcn.h>

static Lock lock;
static Map by_address;

/* No lock is held while the loader takes its own. */
const char *exported_name(const void *address) {
    const Module *module = module_at(address);
    if (!module) {
        return NULL;
    }
    /* Any other may have been replaced, even by a new build under its name. */
    uint64_t key =
        nonzero(mix((uintptr_t)address, module_is_permanent(module) ? 0 : loader_counts().unloads));
    MapEntry known = {0};
    if (lock_try(&lock)) {
        const MapEntry *entry = map_find(&by_address, key);
        known = entry ? *entry : known;
        lock_release(&lock);
    }
    if (known.key) {
        return known.pointer;
    }
    Dl_info info;
    const char *name = dladdr(address, &info) ? info.dli_sname : NULL;
    if (lock_try(&lock)) {
        MapEntry *entry = map_insert(&by_address, key);
        if (entry) {
            entry->pointer = (void *)name;
        }
        lock_release(&lock);
    }
    return name;
}

void exported_names_after_fork(void) {
    if (!lock_try(&lock)) {
        by_address = (Map){0};
    }
    lock_release(&lock);
}
