#include "shim/callers/libdw.h"

#include "shim/host/message.h"
#include "shim/host/modules.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>

static Libdw *load(void) {
    void *library = dlopen("libdw.so.1", RTLD_LAZY | RTLD_LOCAL);
    Libdw *libdw = library ? malloc(sizeof *libdw) : NULL;
    bool bound = libdw != NULL;
#define BIND(name) bound = bound && bind_function(&libdw->name, dlsym(library, #name));
    LIBDW_FUNCTIONS(BIND)
    if (bound) {
        bind_function(&libdw->crc32_z, dlsym(library, "crc32_z"));
        libdw->elf_version(EV_CURRENT);
    }
    (void)dlerror();
    if (!bound) {
        free(libdw);
        return NULL;
    }
    return libdw;
}

/* Without a lock, since the loader takes its own; threads that race do the work twice. */
const Libdw *libdw_open(void) {
    static _Atomic(Libdw *) opened;
    static atomic_bool missing;
    if (opened || missing) {
        return opened;
    }
    Libdw *libdw = load();
    Libdw *none = NULL;
    if (!libdw && !atomic_exchange(&missing, true)) {
        message("libdw.so.1 cannot be loaded, so sites get module and offset, not file and line",
                NULL);
    } else if (libdw && !atomic_compare_exchange_strong(&opened, &none, libdw)) {
        free(libdw);
    }
    return opened;
}
