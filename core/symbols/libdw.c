#include "core/symbols/libdw.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool look_up(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, (const void *)&address, sizeof address);
    return address != NULL;
}

Libdw *libdw_load(void) {
    void *library = dlopen("libdw.so.1", RTLD_LAZY | RTLD_LOCAL);
    Libdw *libdw = library ? malloc(sizeof *libdw) : NULL;
    bool bound = libdw != NULL;
#define BIND(name) bound = bound && look_up(library, #name, (void *)&libdw->name);
    LIBDW_FUNCTIONS(BIND)
    if (bound) {
        look_up(library, "crc32_z", (void *)&libdw->crc32_z);
        libdw->elf_version(EV_CURRENT);
    }
    (void)dlerror();
    if (!bound) {
        free(libdw);
        return NULL;
    }
    return libdw;
}
