/* The shim's own heap, on pages from mmap. A block taken from the host's heap would move the host's
 * later ones, and some kernels' bits depend on alignment.
 *
 * The linker sends the shim's malloc and its kin here, so its code must not call a function that
 * allocates inside the C library, such as fopen, opendir or dlopen, where there is another way. */
#ifndef OPSCOPE_SHIM_HOST_HEAP_H
#define OPSCOPE_SHIM_HOST_HEAP_H

#include <stddef.h>

/* As the C library's functions of like names. The alignment is a power of two. */
void *heap_allocate(size_t size, size_t alignment);
void *heap_allocate_zeroed(size_t size);
void *heap_resize(void *memory, size_t size);
void heap_free(void *memory);

/* The memory that a block of this size takes. */
size_t heap_footprint(size_t size);

/* In a forked child, where the thread that was allocating is gone. */
void heap_after_fork(void);

/* For a block that the host's code has allocated for the shim. */
void host_free(void *memory);

#endif
