/* Keeping up with the libraries that the loader adds and removes. Nothing here allocates.
 *
 * Except where it says otherwise, the caller has the loader to itself: it holds the loader's lock,
 * or no constructor has run yet. */
#ifndef OPSCOPE_SHIM_ENTRY_LIBRARIES_H
#define OPSCOPE_SHIM_ENTRY_LIBRARIES_H

#include <stdbool.h>

/* Whether an object has been loaded since libraries_update. Any thread may ask. */
bool libraries_have_changed(void);

/* Wraps the new ones, and frees the thunks of those that are gone. */
void libraries_update(void);

/* Looks for a BLAS that came without any hook, or into another namespace. */
void libraries_find_unwrapped(void);

/* Why the first library that is not wrapped is not, as a clause; NULL while all are. Any thread
 * may ask. */
const char *libraries_failure(void);

#endif
