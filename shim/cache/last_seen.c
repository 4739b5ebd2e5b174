#include "shim/cache/last_seen.h"

#include <stdatomic.h>

enum { SLOTS = 1 << 15 };

/* Each holds the high half of a digest, and the low half of a time. */
__attribute__((common)) _Atomic(uint64_t) last_seen_slots[SLOTS];
static _Atomic(uint64_t) calls;

/* Threads that race here lose a count, which is cheaper than a locked addition. */
void last_seen_count_call(void) {
    atomic_store_explicit(&calls, last_seen_now() + 1, memory_order_relaxed);
}

uint64_t last_seen_now(void) {
    return atomic_load_explicit(&calls, memory_order_relaxed);
}

uint64_t last_seen_note(uint64_t digest) {
    _Atomic(uint64_t) *slot = &last_seen_slots[digest % SLOTS];
    uint64_t now = digest >> 32 << 32 | (uint32_t)last_seen_now();
    uint64_t before = atomic_load_explicit(slot, memory_order_relaxed);
    atomic_store_explicit(slot, now, memory_order_relaxed);
    if (before >> 32 != now >> 32) {
        return 0;
    }
    int32_t distance = (int32_t)(now - before);
    return distance > 0 ? (uint64_t)distance : 1;
}
