#include "shim/blas/dialect.h"

#include "shim/host/modules.h"

static void *sibling(Spelling spelling, const Module *library, const char *plain_name) {
    return library ? module_symbol(library, renamed_like(spelling, plain_name).text) : NULL;
}

/* Asks isamax which of the values 1 and 2 is larger, with the count 0xffffffff00000002. A library
 * that reads 32 bits sees a count of 2, and names the second value. One that reads 64 sees a
 * negative count, and answers 0. With any other answer, or no isamax, the width is unknown. */
static IntegerWidth probe_width(Spelling spelling, const Module *library) {
    const int64_t count = -((int64_t)1 << 32) + 2;
    const int64_t step = 1;
    const float values[] = {1, 2};
    int32_t (*by_reference)(const int64_t *, const float *, const int64_t *);
    int32_t (*by_value)(int64_t, const float *, int64_t);
    bool is_cblas =
        spelling.convention == CONVENTION_CBLAS || spelling.convention == CONVENTION_CBLAS_BATCH;
    int32_t answer = -1;
    int32_t second = 2;
    if (is_cblas && bind_function(&by_value, sibling(spelling, library, "cblas_isamax"))) {
        answer = by_value(count, values, step);
        second = 1; /* CBLAS counts from 0 */
    } else if (bind_function(&by_reference, sibling(spelling, library, "isamax_"))) {
        answer = by_reference(&count, values, &step);
    }
    if (answer == second) {
        return WIDTH_32;
    }
    return answer == 0 ? WIDTH_64 : WIDTH_UNKNOWN;
}

Dialect probe_dialect(Spelling spelling, const void *function) {
    const Module *library = module_at(function);
    return (Dialect){.width =
                         spelling_is_wide(spelling) ? WIDTH_64 : probe_width(spelling, library),
                     .allows_conjugate_only = sibling(spelling, library, "openblas_get_config")};
}
