/* The words of memory from which something was worked out. While they stay as they were, it need
 * not be worked out again. Each one that holds must show that the next can be read. */
#ifndef OPSCOPE_SHIM_HOST_PREMISES_H
#define OPSCOPE_SHIM_HOST_PREMISES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uintptr_t *slot;
    uintptr_t value;
} Premise;

/* A word may lie in the host's live frames, which sanitizers take for foreign memory. */
__attribute__((no_sanitize("address", "thread"))) static inline uintptr_t
read_slot(const uintptr_t *slot) {
    typedef uintptr_t __attribute__((may_alias)) Word;
    return *(const Word *)slot;
}

/* That the word around this address stays as it is now. */
static inline Premise premise_at(const void *address) {
    const uintptr_t *slot = (const uintptr_t *)((uintptr_t)address & -sizeof *slot);
    return (Premise){slot, read_slot(slot)};
}

static inline bool premise_holds(const Premise *premise) {
    return __builtin_expect(read_slot(premise->slot) == premise->value, true);
}

/* A loop's branches would cost more than its loads, and disturb the prediction of the host's. */
enum { PREMISE_BATCH = 4 };

/* Makes the count a multiple of PREMISE_BATCH, for which there must be room. Returns the end. */
static inline const Premise *premises_pad(Premise *premises, size_t count) {
    for (; count % PREMISE_BATCH != 0; count++) {
        premises[count] = premises[0];
    }
    return premises + count;
}

/* For padded ones, of which there are some. */
static inline bool premises_hold(const Premise *premise, const Premise *end) {
    do {
#pragma GCC unroll 4
        for (size_t i = 0; i < PREMISE_BATCH; i++) {
            if (!premise_holds(&premise[i])) {
                return false;
            }
        }
    } while ((premise += PREMISE_BATCH) != end);
    return true;
}

#endif
