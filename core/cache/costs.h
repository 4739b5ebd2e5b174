/* What the cache takes a hit and a kept result to cost. The shim decides by these figures, and the
 * miner predicts by them. */
#ifndef OPSCOPE_CORE_CACHE_COSTS_H
#define OPSCOPE_CORE_CACHE_COSTS_H

#include <stdint.h>

enum {
    /* Products of up to this many multiplications are never looked at. */
    SMALL_PRODUCT = 32 * 32 * 32,
    LOOK_NS = 400,
    HASHED_OR_COPIED_BYTES_PER_NS = 16,
    PROCESSOR_CACHE_BYTES = 16 << 20, /* beyond which that takes twice as long */
    KEPT_BYTES_PER_NS = 4,            /* fresh pages cost more than the copy */
    FILE_NS = 100000,
    WRITTEN_BYTES_PER_NS = 2,
    /* A call is kept before it has repeated if it takes this many times as long as that does. */
    COSTLY_RATIO = 50,
    /* Likewise for a file in the folder. */
    FILED_RATIO = 4,
};

/* Of hashing the inputs and copying the outputs. */
static inline uint64_t hit_ns(uint64_t input_bytes, uint64_t output_bytes) {
    uint64_t bytes = input_bytes + output_bytes;
    uint64_t uncached = bytes > PROCESSOR_CACHE_BYTES ? bytes - PROCESSOR_CACHE_BYTES : 0;
    return LOOK_NS + (bytes + uncached) / HASHED_OR_COPIED_BYTES_PER_NS;
}

/* What a miss adds to a call whose result is kept. */
static inline uint64_t keeping_ns(uint64_t input_bytes, uint64_t output_bytes) {
    return LOOK_NS + hit_ns(input_bytes, 0) + output_bytes / KEPT_BYTES_PER_NS;
}

static inline uint64_t filing_ns(uint64_t input_bytes, uint64_t output_bytes) {
    return keeping_ns(input_bytes, output_bytes) + FILE_NS + output_bytes / WRITTEN_BYTES_PER_NS;
}

#endif
