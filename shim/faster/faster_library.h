/* What the faster ways know of the library behind one wrapped function. */
#ifndef OPSCOPE_SHIM_FASTER_FASTER_LIBRARY_H
#define OPSCOPE_SHIM_FASTER_FASTER_LIBRARY_H

#include "shim/blas/library.h"
#include "shim/faster/kernels.h"

/* Where its gemm has been measured to lose, on such a processor. */
typedef struct {
    uint8_t flops_per_cycle; /* of one thread, in double precision */
    uint8_t least_tiny_side, most_tiny_side;
    bool is_slow_on_skinny; /* it packs both factors, however thin they are */
    bool is_slow_on_vectors;
} Weaknesses;

static inline bool is_tiny(const Weaknesses *weaknesses, int64_t longest_side) {
    return longest_side >= weaknesses->least_tiny_side &&
           longest_side <= weaknesses->most_tiny_side;
}

typedef struct FasterLibrary {
    Siblings siblings;
    int (*thread_count)(void); /* or NULL */
    const Kernels *kernels;    /* for its precision */
    Weaknesses weaknesses;
} FasterLibrary;

/* Fills in one that may have stood for another function. The caller is on a slow path. */
void faster_library_survey(FasterLibrary *library, Spelling spelling, const void *function,
                           Interface interface);

/* Whether a way may be for a gemm that is too small for the cache. */
static inline bool serves_small_products(const FasterLibrary *library) {
    return !is_complex(library->siblings.spelling.precision) &&
           library->weaknesses.most_tiny_side > 0;
}

static inline uint64_t library_threads(const FasterLibrary *library) {
    return library->thread_count ? threads_by(library->thread_count) : 1;
}

#endif
