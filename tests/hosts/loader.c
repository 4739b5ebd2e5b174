// Links no BLAS, and loads plugins privately, as Python does. It takes steps in turn:
// +PATH loads a plugin and prints its digest, -PATH unloads it, =PATH only loads and binds it, and
// *PATH loads it into the global scope.

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static void *open_plugin(const char *path, int mode) {
    void *plugin = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (plugin) {
        dlclose(plugin);
        return plugin;
    }
    plugin = dlopen(path, mode);
    if (!plugin) {
        fprintf(stderr, "%s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    return plugin;
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        const char *path = argv[i] + 1;
        char step = argv[i][0];
        int binding = step == '=' ? RTLD_NOW : RTLD_LAZY;
        void *plugin = open_plugin(path, binding | (step == '*' ? RTLD_GLOBAL : RTLD_LOCAL));
        if (step == '+') {
            uint32_t (*digest)(void) = (uint32_t(*)(void))dlsym(plugin, "plugin_digest");
            printf("%08x\n", digest());
        } else if (step == '-') {
            dlclose(plugin);
            puts(dlopen(path, RTLD_LAZY | RTLD_NOLOAD) ? "still loaded" : "unloaded");
        }
    }
    return EXIT_SUCCESS;
}
