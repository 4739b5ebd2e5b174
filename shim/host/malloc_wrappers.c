/* Where the linker sends the shim's own allocations, and no one else's. */
#include "shim/host/heap.h"
#include "shim/host/signals.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void free_in_host(void *memory) __asm__("__real_free");

/* A handler that jumped out of it would leave the host's heap broken. */
void host_free(void *memory) {
    uint64_t deferred = signals_defer();
    free_in_host(memory);
    signals_allow(deferred);
}

/* A sanitizer checks only its own heap, which is the host's. */
#ifdef OPSCOPE_IS_SANITIZED
void *resize_in_host(void *memory, size_t size) __asm__("__real_realloc");
void *zeros_in_host(size_t count, size_t size) __asm__("__real_calloc");

static void *host_allocate(void *memory, size_t size, size_t alignment) {
    uint64_t deferred = signals_defer();
    memory = alignment > 1 ? memalign(alignment, size) : resize_in_host(memory, size);
    signals_allow(deferred);
    return memory;
}

static void *host_allocate_zeroed(size_t size) {
    uint64_t deferred = signals_defer();
    void *memory = zeros_in_host(1, size);
    signals_allow(deferred);
    return memory;
}

#define heap_allocate(size, alignment) host_allocate(NULL, size, alignment)
#define heap_allocate_zeroed host_allocate_zeroed
#define heap_resize(memory, size) host_allocate(memory, size, 1)
#define heap_free host_free
#endif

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
