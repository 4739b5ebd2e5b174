#include "shim/detect/history.h"

#include "core/cache/memory_room.h"
#include "core/content/vector.h"
#include "shim/trace/note_rows.h"

#include <stdlib.h>

/* The rest of 64 MiB is left for sites, call paths and buffers. */
static const size_t MOST_BYTES = (size_t)48 << 20;

enum {
    FIXED_FACTOR_BYTES =
        sizeof(FixedFactor) + 128, /* with its share of the map, and a place it has left */
    WORKSPACE_ARRAYS = SCRATCH_ARRAYS + 2,
    LINE_WORDS = 8,
    FEWEST_SLOTS = 1024,
    ROOMY_SLOTS = 1 << 16,
    /* The short-term memory holds this much, and a few calls of any size. */
    SHORT_TERM_KEYS = 6000,
    SHORT_TERM_BYTES = 1 << 20,
    SHORT_TERM_CALLS = 4,
    MOST_THINNINGS = 8,
};

static atomic_size_t used_bytes, cap_bytes;

static bool reserve(size_t bytes) {
    if (bytes > cap_bytes) {
        return false;
    }
    if (atomic_fetch_add(&used_bytes, bytes) + bytes > cap_bytes) {
        used_bytes -= bytes;
        return false;
    }
    return true;
}

/* `count` is a multiple of LINE_WORDS: vectors that straddle cache lines run at half speed. */
static uint64_t *allocate_words(size_t count) {
    if (!reserve(count * sizeof(uint64_t))) {
        return NULL;
    }
    uint64_t *words = aligned_alloc(LINE_WORDS * sizeof *words, count * sizeof *words);
    if (!words) {
        used_bytes -= count * sizeof *words;
    }
    return words;
}

static void free_words(uint64_t *words, size_t count) {
    used_bytes -= count * sizeof *words;
    free(words);
}

static bool grow_scratch(History *history, uint64_t longest) {
    if (longest <= history->longest) {
        return true;
    }
    free_words(history->workspace, WORKSPACE_ARRAYS * history->longest);
    longest = (longest + longest / 8 + LINE_WORDS) / LINE_WORDS * LINE_WORDS;
    history->workspace = allocate_words(WORKSPACE_ARRAYS * longest);
    history->longest = history->workspace ? longest : 0;
    for (size_t i = 0; i < history->longest; i++) {
        history_keys(history)[i] = line_key(i);
    }
    return history->workspace != NULL;
}

static void free_set(KeySet *set) {
    free_words(set->slots, set->capacity);
    *set = (KeySet){0};
}

static bool grow_set(KeySet *set, uint64_t extra) {
    KeySet larger = {.capacity = set->capacity ? set->capacity : FEWEST_SLOTS};
    /* Long probes cost more than memory does, while it is little. */
    while (set->count + extra > larger.capacity / (larger.capacity < ROOMY_SLOTS ? 4 : 2)) {
        larger.capacity *= 2;
    }
    if (larger.capacity == set->capacity) {
        return true;
    }
    larger.slots = allocate_words(larger.capacity);
    if (!larger.slots) {
        return false;
    }
    key_set_clear(&larger);
    key_set_copy(set, &larger);
    free_set(set);
    *set = larger;
    return true;
}

/* May spare those that came again. */
static void forget_fixed_factors(Memory *memory, bool sparing) {
    uint64_t slices = fixed_factors_forget(&memory->fixed_factors, sparing);
    size_t bytes =
        memory->fixed_factors.offsets.count * FIXED_FACTOR_BYTES + slices * sizeof(uint64_t);
    used_bytes -= memory->fixed_factor_bytes - bytes;
    memory->fixed_factor_bytes = bytes;
}

/* What a call may add. */
typedef struct {
    uint64_t scratch_words;
    uint64_t keys;
    uint64_t slices;
    size_t fixed_factor_bytes;
} Needs;

static Needs needs_of(const Call *call) {
    Shape shape = call->shape;
    uint64_t longest = shape.m > shape.n ? shape.m : shape.n;
    longest = longest > shape.k ? longest : shape.k;
    return (Needs){digest_words(longest, call->routine.precision), shape.m + shape.n + 1, shape.k,
                   FACTOR_COUNT * (FIXED_FACTOR_BYTES + shape.k * sizeof(uint64_t))};
}

static bool make_room(History *history, Needs needs) {
    return grow_scratch(history, needs.scratch_words) &&
           grow_set(&history->memory->seen, needs.keys) &&
           used_bytes + needs.fixed_factor_bytes <= cap_bytes &&
           fixed_factors_make_room(&history->memory->fixed_factors, FACTOR_COUNT, needs.slices);
}

/* Whatever has come again is the last to go, so a cycle longer than the cap is still seen in part.
 */
static bool make_room_by_forgetting(History *history, Needs needs) {
    note_remark(history->output,
                "The shim's memory of rows and slices reached its cap, so delta savings may be "
                "understated.");
    forget_fixed_factors(&history->long_term, true);
    for (int round = 0; round < MOST_THINNINGS; round++) {
        if (make_room(history, needs)) {
            return true;
        }
        if (used_bytes + needs.fixed_factor_bytes > cap_bytes) {
            forget_fixed_factors(&history->long_term, false);
        } else {
            key_set_thin(&history->memory->seen);
        }
    }
    history_free(history);
    return make_room(history, needs);
}

bool history_prepare(History *history, const Call *call, bool promising) {
    Needs needs = needs_of(call);
    Memory *memory = history->memory = promising ? &history->long_term : &history->short_term;
    if (!promising && (memory->seen.count > SHORT_TERM_KEYS + SHORT_TERM_CALLS * needs.keys ||
                       memory->fixed_factor_bytes >
                           SHORT_TERM_BYTES + SHORT_TERM_CALLS * needs.fixed_factor_bytes)) {
        key_set_clear(&memory->seen);
        forget_fixed_factors(memory, false);
    }
    return make_room(history, needs) || make_room_by_forgetting(history, needs);
}

static bool charge_for_fixed_factors(History *history, size_t bytes) {
    bool charged = reserve(bytes);
    history->memory->fixed_factor_bytes += charged ? bytes : 0;
    return charged;
}

FixedFactor *history_fixed_factor(History *history, uint64_t key) {
    FixedFactors *factors = &history->memory->fixed_factors;
    FixedFactor *fixed = fixed_factors_find(factors, key);
    if (fixed) {
        fixed->came_again = true;
    } else if (charge_for_fixed_factors(history, FIXED_FACTOR_BYTES)) {
        fixed = fixed_factors_add(factors, key);
    }
    return fixed;
}

bool history_keep_slices(History *history, FixedFactor **fixed, const uint64_t *slices,
                         uint64_t count) {
    if ((*fixed)->slice_count == 0 && charge_for_fixed_factors(history, count * sizeof *slices)) {
        *fixed = fixed_factors_give_slices(&history->memory->fixed_factors, *fixed, count);
    }
    if ((*fixed)->slice_count != count) {
        return false;
    }
    memcpy((*fixed)->slices, slices, count * sizeof *slices);
    return true;
}

KeyCounts history_add_keys(History *history, uint64_t *keys, size_t count) {
    uint64_t known = key_set_take_known(&history->long_term.seen, keys, count);
    if (history->memory == &history->short_term) {
        known += key_set_take_known(&history->short_term.seen, keys, count);
    }
    return (KeyCounts){known, key_set_add(&history->memory->seen, keys, count)};
}

static void free_memory(Memory *memory) {
    used_bytes -= memory->fixed_factor_bytes;
    memory->fixed_factor_bytes = 0;
    fixed_factors_free(&memory->fixed_factors);
    free_set(&memory->seen);
}

void history_free(History *history) {
    free_memory(&history->long_term);
    free_memory(&history->short_term);
    free_words(history->workspace, WORKSPACE_ARRAYS * history->longest);
    history->workspace = NULL;
    history->longest = 0;
}

void history_start(void) {
    uint64_t allowed = memory_room("").to_keep;
    cap_bytes = allowed < MOST_BYTES ? allowed : MOST_BYTES;
}

void history_after_fork(void) {
    used_bytes = 0;
}
