/* A thread's memory of the rows and slices that it has multiplied, within a cap that all threads
 * share. At the cap it forgets a part, which can only lower a claim. */
#ifndef OPSCOPE_SHIM_DETECT_HISTORY_H
#define OPSCOPE_SHIM_DETECT_HISTORY_H

#include "core/call/call.h"
#include "shim/detect/fixed_factors.h"
#include "shim/detect/key_set.h"
#include "shim/trace/output.h"

typedef struct {
    KeySet seen; /* lines with their fixed factor, and whole products */
    FixedFactors fixed_factors;
    size_t fixed_factor_bytes;
} Memory;

enum { SCRATCH_ARRAYS = 4 };

/* Starts zeroed but for `output`. */
typedef struct {
    Output *output; /* for notes */
    uint64_t calls;
    Memory long_term;
    Memory short_term;   /* stays small enough for the processor's cache, by starting over */
    Memory *memory;      /* the one that the call in hand uses */
    uint64_t *workspace; /* the scratch arrays, then sums and keys for digest_lines */
    size_t longest;      /* the length of each */
} History;

/* Makes room for a call. Unless it is `promising`, its lines are remembered only
 * briefly. False where even forgetting does not help. The functions below need it first. */
bool history_prepare(History *history, const Call *call, bool promising);

static inline uint64_t *history_scratch(const History *history, size_t index) {
    return history->workspace + index * history->longest;
}

static inline uint32_t *history_sums(const History *history) {
    return (uint32_t *)history_scratch(history, SCRATCH_ARRAYS);
}

static inline uint32_t *history_keys(const History *history) {
    return (uint32_t *)history_scratch(history, SCRATCH_ARRAYS + 1);
}

/* Zeroed where new; NULL when memory runs out. */
FixedFactor *history_fixed_factor(History *history, uint64_t key);

/* Keeps the digests of these slices with a fixed factor, which may move. */
bool history_keep_slices(History *history, FixedFactor **fixed, const uint64_t *slices,
                         uint64_t count);

typedef struct {
    uint64_t known;  /* from earlier calls */
    uint64_t copies; /* of another new key of this call */
} KeyCounts;

/* Remembers keys, and overwrites the array. Skips zeros. */
KeyCounts history_add_keys(History *history, uint64_t *keys, size_t count);

void history_free(History *history);

/* Sets the cap by the limits on memory, at a process's first call. */
void history_start(void);

/* In a forked child, whose threads start with nothing. */
void history_after_fork(void);

#endif
