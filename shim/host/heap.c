/* The linker sends the shim's own allocations here. A handler that jumped out of malloc would leave
 * the host's heap broken, although the host itself had never been in it. */
#include "shim/host/signals.h"

#include <stddef.h>

#define WITH_SIGNALS_DEFERRED(name, parameters, arguments)                                         \
    void *real_##name parameters __asm__("__real_" #name);                                         \
    void *deferring_##name parameters __asm__("__wrap_" #name);                                    \
    void *deferring_##name parameters {                                                            \
        uint64_t deferred = signals_defer();                                                       \
        void *memory = real_##name arguments;                                                      \
        signals_allow(deferred);                                                                   \
        return memory;                                                                             \
    }

WITH_SIGNALS_DEFERRED(malloc, (size_t size), (size))
WITH_SIGNALS_DEFERRED(calloc, (size_t count, size_t size), (count, size))
WITH_SIGNALS_DEFERRED(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WITH_SIGNALS_DEFERRED(realloc, (void *old, size_t size), (old, size))
WITH_SIGNALS_DEFERRED(reallocarray, (void *old, size_t count, size_t size), (old, count, size))
WITH_SIGNALS_DEFERRED(strdup, (const char *text), (text))
WITH_SIGNALS_DEFERRED(strndup, (const char *text, size_t most), (text, most))

void real_free(void *memory) __asm__("__real_free");
void deferring_free(void *memory) __asm__("__wrap_free");

void deferring_free(void *memory) {
    if (memory) {
        uint64_t deferred = signals_defer();
        real_free(memory);
        signals_allow(deferred);
    }
}
