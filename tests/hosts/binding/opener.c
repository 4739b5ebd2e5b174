// A library that opens a plugin: on request, by a name that only its own RUNPATH finds, or in a
// constructor that runs before the shim's.

#include "product.h"

Answer plain_call;
void *early_plugin;

double plain_call(void) {
    return ask(must(dlopen("libhidden.so", RTLD_NOW)), "plain_call");
}

#ifdef OPENS_EARLY
__attribute__((constructor)) static void start(void) {
    early_plugin = must(dlopen("libplugin1.so", RTLD_NOW));
}
#endif
