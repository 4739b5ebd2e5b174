/* The paths by which a recorded routine has lately called others. It may make hundreds of tiny
 * calls, so each path is one cache line, and is checked before the shim does anything else. */
#ifndef OPSCOPE_SHIM_CALLERS_NESTED_PATHS_H
#define OPSCOPE_SHIM_CALLERS_NESTED_PATHS_H

#include "shim/callers/unwind.h"

#include <stdatomic.h>
#include <string.h>

enum { NESTED_SET_BITS = 5, NESTED_WAYS = 4, NESTED_STEPS = 7, DISTANCE_BITS = 16 };

typedef struct {
    const uintptr_t *frame; /* the caller's */
    /* A return address, above its slot's distance from the frame in words; 0 after the last. */
    uint64_t steps[NESTED_STEPS];
} NestedPath;

/* A zeroed one is empty. Paths that start alike share a set, with the latest first. */
typedef struct {
    NestedPath sets[1 << NESTED_SET_BITS][NESTED_WAYS];
} NestedPaths;

static inline NestedPath *nested_set_for(NestedPaths *known, Caller caller) {
    uint64_t key = (uintptr_t)caller.return_address + ((uintptr_t)caller.frame << 20);
    return known->sets[key * 0x9e3779b97f4a7c15U >> (64 - NESTED_SET_BITS)];
}

/* Passes over a path that does not fit. */
static inline void nested_paths_add(NestedPaths *known, Caller caller, const Premise *steps,
                                    size_t count) {
    NestedPath path = {.frame = caller.frame};
    if (count > NESTED_STEPS || (steps[count - 1].slot - path.frame) >> DISTANCE_BITS != 0) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        path.steps[i] = steps[i].value << DISTANCE_BITS | (uint64_t)(steps[i].slot - path.frame);
    }
    NestedPath *set = nested_set_for(known, caller);
    memmove(set + 1, set, (NESTED_WAYS - 1) * sizeof *set);
    set[0] = path;
}

/* Each step that holds shows that the next slot is in a live frame. */
static inline bool is_on_nested_path(const NestedPath *path, Caller caller) {
    for (size_t i = 0; i < NESTED_STEPS; i++) {
        uint64_t step = path->steps[i];
        /* A signal handler that calls BLAS may have put a path of its own here meanwhile. */
        atomic_signal_fence(memory_order_seq_cst);
        if (path->frame != caller.frame) {
            return false;
        }
        if (step == 0) {
            break;
        }
        uint64_t distance = (uint16_t)step;
        if ((read_slot((const uintptr_t *)caller.frame + distance) << DISTANCE_BITS | distance) !=
            step) {
            return false;
        }
    }
    return true;
}

static inline bool nested_paths_have(NestedPaths *known, Caller caller) {
    const NestedPath *set = nested_set_for(known, caller);
    for (size_t way = 0; way < NESTED_WAYS && set[way].frame; way++) {
        if (is_on_nested_path(&set[way], caller)) {
            return true;
        }
    }
    return false;
}

#endif
