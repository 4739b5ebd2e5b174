#include "shim/host/modules.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"

#include <dlfcn.h>
#include <errno.h>

enum { MOST_PERMANENT = 512 };

static const Module *self;
static const Module *permanent[MOST_PERMANENT];
static size_t permanent_count;

#if __GLIBC_PREREQ(2, 35)
const Module *module_at(const void *address) {
    struct dl_find_object found;
    return _dl_find_object((void *)address, &found) == 0 ? found.dlfo_link_map : NULL;
}

uint64_t module_stamp(const void *address) {
    const Module *module = module_at(address);
    return module ? fingerprint_bytes(module->l_addr ^ (uintptr_t)module->l_ld << 16,
                                      span_of(module->l_name))
                  : 0;
}
#else
const Module *module_at(const void *address) {
    Dl_info info;
    void *module = NULL;
    return dladdr1(address, &info, &module, RTLD_DL_LINKMAP) ? module : NULL;
}

static int read_unload_count(struct dl_phdr_info *info, size_t size, void *count) {
    (void)size;
    *(uint64_t *)count = info->dlpi_subs;
    return 1;
}

uint64_t module_stamp(const void *address) {
    (void)address;
    uint64_t unloads = 0;
    dl_iterate_phdr(read_unload_count, &unloads);
    return mix(0, unloads);
}
#endif

void modules_start(void) {
    self = module_at(&self);
    const Module *module = self;
    while (module && module->l_prev) {
        module = module->l_prev;
    }
    for (; module && permanent_count < MOST_PERMANENT; module = module->l_next) {
        permanent[permanent_count++] = module;
    }
}

const Module *shim_module(void) {
    return self;
}

bool module_is_permanent(const Module *module) {
    for (size_t i = 0; i < permanent_count; i++) {
        if (permanent[i] == module) {
            return true;
        }
    }
    return false;
}

const char *module_name(const Module *module) {
    return module_is_program(module) ? program_invocation_short_name : base_name(module->l_name);
}

void *library_symbol(const char *path, const char *name) {
    void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    void *symbol = handle ? dlsym(handle, name) : NULL;
    if (handle) {
        dlclose(handle);
    }
    (void)dlerror(); /* our failures are not the host's */
    return symbol;
}

void *module_own_symbol(const Module *module, const char *name) {
    void *symbol = library_symbol(module_is_program(module) ? NULL : module->l_name, name);
    return symbol && module_at(symbol) == module ? symbol : NULL;
}
