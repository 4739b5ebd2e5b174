/* What computing, hashing and copying are taken to cost on one core. The recorder's budget, the
 * cache's decisions and the miner's promises all go by this one list. */
#ifndef OPSCOPE_CORE_CACHE_COSTS_H
#define OPSCOPE_CORE_CACHE_COSTS_H

#include "core/call/routine.h"

enum {
    /* Computing. */
    SINGLE_FLOPS_PER_NS = 64,
    DOUBLE_FLOPS_PER_NS = 32,
    LAPACK_SLOWDOWN = 2,        /* of all but gemm and gemv */
    FLOPS_PER_THREAD = 1 << 20, /* with fewer, a library leaves threads idle */

    /* Passes over memory. */
    READ_BYTES_PER_NS = 16,           /* hashed, or copied to memory that is in use */
    PROCESSOR_CACHE_BYTES = 16 << 20, /* beyond which that takes twice as long */
    DIGESTED_BYTES_PER_NS = 6,        /* hashed row by row */
    FRESH_BYTES_PER_NS = 4,           /* written to new pages, as a kept or a temporary result is */
    FILED_BYTES_PER_NS = 2,

    /* Steps. */
    FOLLOWED_ELEMENT_NS = 1, /* of a result that is followed to later calls */
    REMEMBERED_LINE_NS = 16, /* for each row or column */
    LOOKUP_NS = 400,         /* the cache's work on a call, apart from its bytes */
    TRACE_ROW_NS = 1000,     /* about what BARE_ROW_NS and two samples come to */
    BARE_ROW_NS = 400,
    SAMPLE_BYTE_NS = 3,
    FILE_NS = 100000,

    /* A cache that a user writes, with a common hash function and table. */
    OWN_LOOKUP_NS = 50,
    OWN_LOOKUP_BYTES_PER_NS = 10,
};

static inline uint64_t computing_ns(Routine routine, uint64_t flops) {
    bool is_single = scalar_size(routine.precision) == sizeof(float);
    uint64_t ns = is_single ? flops / SINGLE_FLOPS_PER_NS : flops / DOUBLE_FLOPS_PER_NS;
    return is_general_product(routine) ? ns : ns * LAPACK_SLOWDOWN;
}

/* Of hashing the inputs and copying the outputs. */
static inline uint64_t hit_ns(uint64_t input_bytes, uint64_t output_bytes) {
    uint64_t bytes = input_bytes + output_bytes;
    uint64_t uncached = bytes > PROCESSOR_CACHE_BYTES ? bytes - PROCESSOR_CACHE_BYTES : 0;
    return LOOKUP_NS + (bytes + uncached) / READ_BYTES_PER_NS;
}

/* What a miss adds to a call whose result is kept. */
static inline uint64_t keeping_ns(uint64_t input_bytes, uint64_t output_bytes) {
    return LOOKUP_NS + hit_ns(input_bytes, 0) + output_bytes / FRESH_BYTES_PER_NS;
}

static inline uint64_t filing_ns(uint64_t input_bytes, uint64_t output_bytes) {
    return keeping_ns(input_bytes, output_bytes) + FILE_NS + output_bytes / FILED_BYTES_PER_NS;
}

#endif
