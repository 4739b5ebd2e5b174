/* The shim's own use of the dynamic loader, whose functions it also stands in for. */
#ifndef OPSCOPE_SHIM_ENTRY_LOADER_H
#define OPSCOPE_SHIM_ENTRY_LOADER_H

#include <stdatomic.h>

/* A function that the shim exports, as the next object in the search order has it. */
typedef struct {
    const char *name;
    _Atomic(const void *) address; /* NULL until it has been looked up */
} NextFunction;

/* Looking it up is not safe after vfork or in a signal handler, so that is done at load. */
const void *next_function(NextFunction *function);

/* The C library's dlsym, with no tool in between. */
void *look_up_directly(void *handle, const char *name);

/* Runs the work while no other thread is loading or unloading anything. */
void with_loader_lock(void (*work)(void));

#endif
