/* The objects that the loader has mapped: the program and its libraries. */
#ifndef OPSCOPE_SHIM_HOST_MODULES_H
#define OPSCOPE_SHIM_HOST_MODULES_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct link_map Module;

/* Notes which modules came with the program. */
void modules_start(void);

/* NULL for an address outside them all, such as generated code. */
const Module *module_at(const void *address);

const Module *shim_module(void);

static inline bool module_is_program(const Module *module) {
    return module->l_name[0] == '\0';
}

/* Those that came with the program cannot be unloaded. */
bool module_is_permanent(const Module *module);

/* The file's name, without its folder. */
const char *module_name(const Module *module);

/* Changes when dlclose and dlopen put something else at this address. Takes no lock on glibc 2.35
 * and later. */
uint64_t module_stamp(const void *address);

/* These call the loader, so the caller is sheltered and holds no lock. The first finds a symbol
 * in a loaded library or its dependencies; the second only in the module itself. */
void *library_symbol(const char *path, const char *name);
void *module_own_symbol(const Module *module, const char *name);

#endif
