/* Combining integers, digests and names into keys. */
#ifndef OPSCOPE_CORE_BASE_MIX_H
#define OPSCOPE_CORE_BASE_MIX_H

#include <stdint.h>

/* A bijection in which every input bit reaches every output bit (SplitMix64's constants). */
static inline uint64_t scramble(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
}

/* Order matters: mix(a, b) and mix(b, a) differ. */
static inline uint64_t mix(uint64_t key, uint64_t value) {
    return scramble((key + 1) * 0x9e3779b97f4a7c15U + value);
}

/* The hash by which both ELF's SysV tables and R's environments file a name. */
static inline uint32_t pjw_hash(const char *name) {
    uint32_t hash = 0;
    for (; *name; name++) {
        hash = (hash << 4) + (unsigned char)*name;
        hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
    }
    return hash;
}

/* Zero stands for "none" in tables and in the trace. */
static inline uint64_t nonzero(uint64_t key) {
    return key ? key : 1;
}

#endif
