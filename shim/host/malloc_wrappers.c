/* Where the linker sends the shim's own allocations, and no one else's. A sanitized build leaves
 * them to the sanitizer, which checks only its own heap. */
#include "shim/host/heap.h"
#include "shim/host/signals.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef OPSCOPE_WRAPS_MALLOC
#define WRAPPER(type, name, parameters)                                                            \
    type own_##name parameters __asm__("__wrap_" #name);                                           \
    type own_##name parameters

static size_t product_or_most(size_t count, size_t size) {
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

WRAPPER(void *, malloc, (size_t size)) {
    return heap_allocate(size, 1);
}

WRAPPER(void *, calloc, (size_t count, size_t size)) {
    return heap_allocate_zeroed(product_or_most(count, size));
}

WRAPPER(void *, aligned_alloc, (size_t alignment, size_t size)) {
    return heap_allocate(size, alignment);
}

WRAPPER(void *, realloc, (void *memory, size_t size)) {
    return heap_resize(memory, size);
}

WRAPPER(void *, reallocarray, (void *memory, size_t count, size_t size)) {
    return heap_resize(memory, product_or_most(count, size));
}

WRAPPER(char *, strndup, (const char *text, size_t most)) {
    size_t length = strnlen(text, most);
    char *copy = heap_allocate_zeroed(length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

WRAPPER(char *, strdup, (const char *text)) {
    return own_strndup(text, strlen(text));
}

WRAPPER(void, free, (void *memory)) {
    heap_free(memory);
}

void free_in_host(void *memory) __asm__("__real_free");
#else
#define free_in_host free
#endif

/* A handler that jumped out of it would leave the host's heap broken. */
void host_free(void *memory) {
    uint64_t deferred = signals_defer();
    free_in_host(memory);
    signals_allow(deferred);
}
