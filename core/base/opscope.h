/* opscope's one function for profiled programs, in C or C++. There is nothing to link (before
 * glibc 2.34, add -ldl), and without the shim it does nothing.
 *
 * From Python: getattr(ctypes.CDLL(None), "opscope_label", len)(b"decode") */
#ifndef OPSCOPE_H
#define OPSCOPE_H

#include <dlfcn.h>
#include <string.h>

/* Labels the calling thread's later BLAS calls; reports show each label as a site of its own. The
 * text is copied. NULL or "" removes the label. */
static __inline__ void opscope_label(const char *label) {
    /* Not a weak symbol, which the linker would settle as absent in a non-PIE program. */
    static void *known;
    void *found = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (!found) {
        found = dlsym((void *)0 /* RTLD_DEFAULT */, "opscope_label");
        if (!found) {
            (void)dlerror();
            found = &known;
        }
        __atomic_store_n(&known, found, __ATOMIC_RELAXED);
    }
    if (found != &known) {
        void (*set_label)(const char *);
        memcpy(&set_label, &found, sizeof set_label);
        set_label(label);
    }
}

#endif
