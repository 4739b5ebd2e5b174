/* How the shim learns that a library has been loaded.
 *
 * The _init of every normally linked object calls __gmon_start__, if anything defines it. That is
 * after its whole dlopen has been relocated, and before its constructors. A library without that
 * code is noticed when the thread that opened it next calls dlsym. */
#include "shim/entry/bindings.h"
#include "shim/entry/exported.h"
#include "shim/entry/libraries.h"
#include "shim/entry/life_cycle.h"
#include "shim/entry/loader.h"
#include "shim/host/message.h"
#include "shim/host/modules.h"
#include "shim/host/patcher.h"
#include "shim/host/settings.h"
#include "shim/host/this_thread.h"

#include <dlfcn.h>
#include <errno.h>

static NextFunction next_dlopen = {.name = "dlopen"};
static NextFunction next_dlsym = {.name = "dlsym"};

static void (*other_hook)(void);
static bool has_started;

static void catch_up(void) {
    int host_errno = errno;
    module_loads++;
    if (!has_started) {
        /* The first hook can run before any constructor, when even dlsym may not be safe. */
        has_started = true;
        message_start();
        settings_load_early();
        libraries_update();
    } else if (libraries_have_changed()) {
        with_loader_lock(libraries_update);
    }
    this_thread.has_opened = false;
    report_unwrapped_library();
    errno = host_errno;
}

void __asan_init(void);
void __tsan_init(void);

UNINSTRUMENTED static void after_loading(void) {
    /* In a sanitized build of the shim, this is called before the runtime's own constructor. */
#if defined(__SANITIZE_ADDRESS__)
    __asan_init();
#elif defined(__SANITIZE_THREAD__)
    __tsan_init();
#endif
    catch_up();
    if (other_hook) {
        other_hook();
    }
}

EXPORTED void __gmon_start__(void) __attribute__((alias("after_loading")));

/* A program built with -pg has a hook of its own, which the loader finds first. A library's would
 * be hidden by ours. */
static void chain_to_other_hook(void) {
    ElfObject object;
    bool is_past_shim = false;
    for (size_t i = 0; !other_hook && elf_object_at(i, &object); i++) {
        Elf64_Sym *hook = elf_next_definition(&object, "__gmon_start__", NULL);
        uintptr_t address = hook ? elf_address_of(&object, hook) : 0;
        if (elf_segment_at(&object, (uintptr_t)after_loading)) {
            is_past_shim = true;
        } else if (hook && elf_segment_at(&object, address) && (i == 0 || is_past_shim)) {
            bind_function(&other_hook, (const void *)address);
            if (i == 0) {
                Patcher patcher = {.object = &object};
                patcher_store(&patcher, &hook->st_value, (uintptr_t)after_loading - object.base);
                patcher_finish(&patcher);
            }
        }
    }
}

__attribute__((constructor)) static void start(void) {
    int host_errno = errno;
    shim_load();
    with_loader_lock(chain_to_other_hook);
    catch_up();
    errno = host_errno;
}

UNINSTRUMENTED const void *before_dlopen(const char *path) {
    if (has_started && path) {
        this_thread.has_opened = true;
        module_loads++;
    }
    return next_function(&next_dlopen);
}

static void note_fetch(void *handle, const char *name) {
    int host_errno = errno;
    bool is_global_scope = handle == _r_debug.r_map;
    Binding *binding = is_global_scope || bindings_end() == bindings
                           ? NULL
                           : binding_of_thunk((uintptr_t)look_up_directly(handle, name));
    if (binding) {
        binding->fetched_by_handle = true;
    }
    errno = host_errno;
}

UNINSTRUMENTED const void *before_dlsym(void *handle, const char *name) {
    if (has_started && this_thread.has_opened) {
        catch_up();
    }
    if (handle != RTLD_DEFAULT && handle != RTLD_NEXT && has_started) {
        note_fetch(handle, name);
    }
    return next_function(&next_dlsym);
}

/* AddressSanitizer ends a program unless its runtime is the first library, which a preload
 * prevents. Being second does it no harm here, as the shim passes on all that it stands in for. */
EXPORTED const char *__asan_default_options(void);

UNINSTRUMENTED const char *__asan_default_options(void) {
    return "verify_asan_link_order=0";
}
