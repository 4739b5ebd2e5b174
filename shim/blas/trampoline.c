#include "shim/blas/trampoline.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"

#include <limits.h>

typedef struct {
    const char *path;
    const Module *handle; /* from dlopen */
    const char *suffix;
    const uint8_t *forwards; /* a bit for each symbol that goes to it */
    int32_t integer_bits;
} Backend;

typedef struct {
    const Backend *const *backends; /* ends with NULL */
    uint32_t build_flags;
    const char *const *symbols;
    uint32_t symbol_count;
} Configuration;

static const Configuration *configuration_from(const void *function) {
    const Configuration *(*get)(void);
    bind_function(&get, function);
    return get();
}

uint64_t trampoline_read(const void *get_configuration, int unused) {
    (void)unused;
    const Configuration *configuration = configuration_from(get_configuration);
    uint64_t digest = 0;
    for (const Backend *const *at = configuration->backends; at && *at; at++) {
        Span forwards = {(const char *)(*at)->forwards, configuration->symbol_count / CHAR_BIT + 1};
        digest = fingerprint_bytes(fingerprint_bytes(digest, span_of((*at)->path)), forwards);
    }
    return digest;
}

/* A program may point a single symbol at a function of its own, which clears its bits. */
bool trampoline_add_backends(const void *get_configuration, Spelling spelling, Scope *scope) {
    const Configuration *configuration = configuration_from(get_configuration);
    int32_t integer_bits = spelling_is_wide(spelling) ? 64 : 32;
    spelling.renaming = RENAMED_NOT;
    SymbolName name = spelling_name(spelling);
    uint32_t index = 0;
    while (index < configuration->symbol_count &&
           strcmp(configuration->symbols[index], name.text) != 0) {
        index++;
    }
    /* A routine that it does not have is computed above it, as R's are. */
    bool is_forwarded = index == configuration->symbol_count;
    for (const Backend *const *at = configuration->backends; at && *at; at++) {
        scope_add(scope, (*at)->handle);
        is_forwarded |= (*at)->integer_bits == integer_bits &&
                        (*at)->forwards[index / CHAR_BIT] >> index % CHAR_BIT & 1;
    }
    return is_forwarded;
}
