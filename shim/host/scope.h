/* Finding symbols in loaded modules. dlopen and dlsym would do, but they allocate from the host's
 * heap, and replace the error that the host may be about to ask for.
 *
 * The caller is on a slow path, and keeps the modules that it names loaded. */
#ifndef OPSCOPE_SHIM_HOST_SCOPE_H
#define OPSCOPE_SHIM_HOST_SCOPE_H

#include "shim/host/modules.h"

enum { MOST_IN_SCOPE = 256 };

/* Modules with all that they need, breadth first, as the loader searches them. Starts zeroed. */
typedef struct {
    size_t count;
    bool is_cut_short;
    const Module *items[MOST_IN_SCOPE];
} Scope;

/* Takes NULL too. */
void scope_add(Scope *scope, const Module *module);

bool scope_has(const Scope *scope, const Module *module);

/* Each of these is NULL where there is none, and a module may be NULL. */
void *module_own_symbol(const Module *module, const char *name);
void *scope_symbol(const Scope *scope, const char *name);
void *module_symbol(const Module *module, const char *name); /* in the module's scope */

/* The first in the order of loading, and for `previous` the first after that one. */
const Module *module_defining(const char *symbol, const Module *previous);
const Module *module_named(const char *name); /* as a library that needs it names it */
const Module *module_with_prefix(const char *prefix, const Module *previous);

#endif
