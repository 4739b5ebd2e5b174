/* dladdr and dladdr1, which answer as they would if nothing were wrapped. R asks them which BLAS
 * it has, and the shim's own site names come from them too. */
#include "shim/entry/bindings.h"
#include "shim/entry/exported.h"
#include "shim/entry/loader.h"
#include "shim/host/modules.h"

#include <dlfcn.h>

static NextFunction next_dladdr1 = {.name = "dladdr1"};

__attribute__((constructor)) static void find_next_function(void) {
    next_function(&next_dladdr1);
}

/* The loader no longer finds a wrapped function's symbol, which now points to its thunk. */
static const Binding *binding_around(const Module *module, uintptr_t address) {
    for (const Binding *binding = bindings; binding < bindings_end(); binding++) {
        uintptr_t start = (uintptr_t)binding->original;
        if (start && start <= address && binding->library == module->l_ld &&
            (start == address || address - start < binding->symbol->st_size)) {
            return binding;
        }
    }
    return NULL;
}

static int describe_address(const void *address, Dl_info *info, void **extra, int flags) {
    int (*real)(const void *, Dl_info *, void **, int);
    const Binding *thunk = binding_of_thunk((uintptr_t)address);
    const void *inside = thunk ? thunk->original : address;
    void *module = NULL;
    if (!bind_function(&real, next_function(&next_dladdr1)) ||
        !real(inside, info, &module, RTLD_DL_LINKMAP)) {
        return 0;
    }
    const Binding *binding = thunk ? thunk : binding_around(module, (uintptr_t)address);
    if (binding) {
        info->dli_sname = binding->name;
        info->dli_saddr = (void *)(thunk ? address : binding->original);
    }
    if (flags == RTLD_DL_LINKMAP) {
        *extra = module;
    } else if (flags == RTLD_DL_SYMENT && binding) {
        *extra = (void *)binding->symbol;
    } else if (flags == RTLD_DL_SYMENT) {
        return real(address, info, extra, flags);
    }
    return 1;
}

EXPORTED int dladdr1(const void *address, Dl_info *info, void **extra_info, int flags) {
    return describe_address(address, info, extra_info, flags);
}

EXPORTED int dladdr(const void *address, Dl_info *info) {
    return describe_address(address, info, NULL, 0);
}
