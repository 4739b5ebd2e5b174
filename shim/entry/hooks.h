/* The C library functions that end a process without running exit handlers. The shim exports
 * its own, which finish the trace first. */
#ifndef OPSCOPE_SHIM_ENTRY_HOOKS_H
#define OPSCOPE_SHIM_ENTRY_HOOKS_H

/* Finds the real ones. It must happen at load: dlsym is not safe after vfork or in a handler. */
void hooks_start(void);

#endif
