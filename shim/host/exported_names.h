/* The exported function around an address. The loader searches all of a module's symbols for it,
 * so the answers are kept. The caller is on a slow path. */
#ifndef OPSCOPE_SHIM_HOST_EXPORTED_NAMES_H
#define OPSCOPE_SHIM_HOST_EXPORTED_NAMES_H

/* NULL where there is none. It lasts as long as its module. */
const char *exported_name(const void *address);

/* In a forked child, where the thread that was looking is gone. */
void exported_names_after_fork(void);

#endif
