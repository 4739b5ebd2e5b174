/* Puts thunks in the place of one library's functions: in its symbol table, so that the loader
 * hands them out, and wherever the loader has handed out the functions already.
 *
 * The caller has the loader to itself. Nothing here allocates. */
#ifndef OPSCOPE_SHIM_ENTRY_WRAPPING_H
#define OPSCOPE_SHIM_ENTRY_WRAPPING_H

#include "shim/entry/bindings.h"

/* Does nothing to an object that has no routine, or whose routines are wrapped already. Returns 0,
 * or the errno value for which some could not be wrapped: ENOSPC where the thunks ran out. */
int wrap_library(const ElfObject *library);

/* Whether an object in any namespace exports a routine that is not wrapped. */
bool has_unwrapped_routine(const struct link_map *module);

#endif
