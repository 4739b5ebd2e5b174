#include "shim/entry/loader.h"

#include "shim/entry/exported.h"
#include "shim/host/this_thread.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stddef.h>

#ifdef __x86_64__
#define FIRST_LIBC_VERSION "GLIBC_2.2.5"
#else
#define FIRST_LIBC_VERSION "GLIBC_2.17"
#endif

typedef void *Dlsym(void *handle, const char *name);

UNINSTRUMENTED void *look_up_directly(void *handle, const char *name) {
    static _Atomic(Dlsym *) real;
    if (!real) {
        real = __extension__(Dlsym *) dlvsym(RTLD_NEXT, "dlsym", FIRST_LIBC_VERSION);
    }
    void *symbol = real(handle, name);
    __asm__("" : "+r"(symbol)); /* no tail call: RTLD_NEXT means "after the caller" */
    return symbol;
}

UNINSTRUMENTED const void *next_function(NextFunction *function) {
    if (!function->address) {
        function->address = look_up_directly(RTLD_NEXT, function->name);
    }
    return function->address;
}

/* The loader offers no way to take its lock. But dlsym holds it while it calls the resolver of an
 * indirect function, so the work poses as one. */
static void do_nothing(void) {}

__attribute__((used)) static void (*do_pending_work(void))(void) {
    void (*work)(void) = this_thread.loader_work;
    this_thread.loader_work = NULL;
    /* ThreadSanitizer cannot see the loader's lock, so this shows it the order of the turns. */
    static atomic_uint turns;
    if (work) {
        turns++;
        work();
        turns++;
    }
    return do_nothing;
}

EXPORTED void opscope_with_loader_lock(void) __attribute__((ifunc("do_pending_work")));

void with_loader_lock(void (*work)(void)) {
    this_thread.loader_work = work;
    look_up_directly(RTLD_DEFAULT, "opscope_with_loader_lock");
    this_thread.loader_work = NULL;
}
