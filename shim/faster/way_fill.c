#include "shim/faster/way_fill.h"

#include "shim/blas/reader.h"
#include "shim/cache/process_totals.h"
#include "shim/cache/verify.h"
#include "shim/host/modules.h"
#include "shim/host/settings.h"

/* Beyond the processor's cache, a library's loop keeps up with the memory. */
enum { PATTERN_BYTES = 256, CACHED_BYTES = 1 << 20, SAVED_ELEMENTS_PER_NS = 5 };

static void fill(char *target, size_t bytes, const char pattern[PATTERN_BYTES]) {
    if (memcmp(pattern, pattern + 1, PATTERN_BYTES - 1) == 0) {
        memset(target, pattern[0], bytes);
        return;
    }
    for (; bytes >= PATTERN_BYTES; bytes -= PATTERN_BYTES, target += PATTERN_BYTES) {
        memcpy(target, pattern, PATTERN_BYTES);
    }
    memcpy(target, pattern, bytes);
}

static void verify_fill(Callable copy, const Arguments *arguments, const char *target,
                        int64_t count, const char *element) {
    void (*routine)(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);
    const uintptr_t *words = arguments->words;
    bind_function(&routine, copy.function);
    routine(words[0], words[1], words[2], words[3], words[4]);
    size_t size = element_size(copy.spelling.precision);
    bool is_same = memcmp(target, element, size) == 0 &&
                   memcmp(target, target + size, (size_t)(count - 1) * size) == 0;
    verify_count(spelling_routine(copy.spelling), (Shape){(uint64_t)count, 1, 0},
                 is_same ? NULL : "values");
}

bool is_fill(Spelling spelling, Dialect dialect, const Arguments *arguments) {
    Reader reader = reader_of(spelling, dialect, arguments);
    int64_t count = take_integer(&reader);
    Array source = take_strided(&reader);
    Array target = take_strided(&reader);
    return source.step == 0 && target.step == 1 && count > 0 && source.data && target.data &&
           !reader.is_invalid && dialect.width != WIDTH_UNKNOWN;
}

uint64_t serve_fill(Callable copy, Dialect dialect, Arguments *arguments) {
    static const int64_t none = 0;
    Reader reader = reader_of(copy.spelling, dialect, arguments);
    int64_t count = take_integer(&reader);
    Array source = take_strided(&reader);
    Array target = take_strided(&reader);
    size_t size = element_size(copy.spelling.precision);
    char pattern[PATTERN_BYTES];
    memcpy(pattern, source.data, size);
    for (size_t filled = size; filled < sizeof pattern; filled *= 2) {
        memcpy(pattern + filled, pattern, filled);
    }
    if (settings.cache.verifies) {
        verify_fill(copy, arguments, target.data, count, pattern);
    } else {
        fill((char *)target.data, (size_t)count * size, pattern);
    }
    arguments->words[0] = copy.spelling.convention == CONVENTION_FORTRAN ? (uintptr_t)&none : 0;
    uint64_t saved_ns =
        (size_t)count * size <= CACHED_BYTES ? (uint64_t)count / SAVED_ELEMENTS_PER_NS : 0;
    totals_count_faster(saved_ns);
    return saved_ns;
}
