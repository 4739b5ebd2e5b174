/* The objects that the loader has mapped: the program and its libraries. */
#ifndef OPSCOPE_SHIM_HOST_MODULES_H
#define OPSCOPE_SHIM_HOST_MODULES_H

#include "core/base/text.h"

#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct link_map Module;

/* Notes which modules came with the program. */
void modules_start(void);

/* NULL for an address outside them all, such as generated code. */
const Module *module_at(const void *address);

const Module *shim_module(void);

static inline const Module *program_module(void) {
    return _r_debug.r_map;
}

static inline bool module_is_program(const Module *module) {
    return module->l_name[0] == '\0';
}

/* Those that came with the program cannot be unloaded. */
bool module_is_permanent(const Module *module);

/* The file's name, without its folder. */
const char *module_name(const Module *module);

/* Whether it lies in a library whose name starts with one of these. The list ends with NULL. */
bool returns_into(const char *return_address, const char *const *library_prefixes);

/* Adds a path to the very file that is mapped. False where that has been deleted or replaced. */
bool module_add_file(const Module *module, Text *path);

/* Grows before any code of a newly loaded module runs. Until then, no stamp has changed. */
extern _Atomic(uint64_t) module_loads __attribute__((visibility("hidden")));

/* Changes when dlclose and dlopen put something else at this address. Takes no lock on glibc 2.35
 * and later. */
uint64_t module_stamp(const void *address);

/* Puts a symbol in a function pointer, which C does not let a cast do. False for NULL. */
static inline bool bind_function(void *function_pointer, const void *symbol) {
    memcpy(function_pointer, &symbol, sizeof symbol);
    return symbol != NULL;
}

#endif
