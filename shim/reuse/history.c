#include "shim/reuse/history.h"

#include "core/content/vector.h"
#include "shim/trace/notes.h"

#include <stdlib.h>

/* The rest of 64 MiB is left for sites, call paths and buffers. */
static const size_t CAP_BYTES = (size_t)48 << 20;

enum {
    FIXED_FACTOR_BYTES =
        sizeof(FixedFactor) + 128, /* with its share of the map, and malloc's headers */
    WORKSPACE_ARRAYS = SCRATCH_ARRAYS + 2,
    LINE_WORDS = 8,
    FEWEST_SLOTS = 1024,
    ROOMY_SLOTS = 1 << 16,
    /* The short-term memory holds this much, and a few calls of any size. */
    SHORT_TERM_KEYS = 6000,
    SHORT_TERM_BYTES = 1 << 20,
    SHORT_TERM_CALLS = 4,
    PREFETCH_AHEAD = 16,
    /* A key's low bits give way to the number of the call that added it, since equal rows within
     * one call are no reuse of an earlier one. */
    STAMP_BITS = 0x3fff,
};

static atomic_size_t used_bytes;

static bool reserve(size_t bytes) {
    if (bytes > CAP_BYTES) {
        return false;
    }
    if (atomic_fetch_add(&used_bytes, bytes) + bytes > CAP_BYTES) {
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

/* Keys are scrambled already. Their top bits choose, so growing walks both tables in order. */
static inline size_t home_of(const KeySet *set, uint64_t key) {
    return ((key >> 32) * set->capacity) >> 32;
}

/* Where the key is, or else where it belongs. */
static inline uint64_t *probe(const KeySet *set, uint64_t key) {
    size_t index = home_of(set, key);
    while (set->keys[index] != 0 && (set->keys[index] ^ key) > STAMP_BITS) {
        index = (index + 1) & (set->capacity - 1);
    }
    return &set->keys[index];
}

static void free_set(KeySet *set) {
    free_words(set->keys, set->capacity);
    set->keys = NULL;
    set->capacity = set->count = 0;
}

static bool grow_set(KeySet *set, uint64_t extra) {
    KeySet larger = {.capacity = set->capacity ? set->capacity : FEWEST_SLOTS, .count = set->count};
    /* Long probes cost more than memory does, while it is little. */
    while (set->count + extra > larger.capacity / (larger.capacity < ROOMY_SLOTS ? 4 : 2)) {
        larger.capacity *= 2;
    }
    if (larger.capacity == set->capacity) {
        return true;
    }
    larger.keys = allocate_words(larger.capacity);
    if (!larger.keys) {
        return false;
    }
    memset(larger.keys, 0, larger.capacity * sizeof *larger.keys);
    for (size_t i = 0; i < set->capacity; i++) {
        if (set->keys[i]) {
            *probe(&larger, set->keys[i]) = set->keys[i];
        }
    }
    free_words(set->keys, set->capacity);
    *set = larger;
    return true;
}

static void forget_fixed_factors(Memory *memory) {
    for (MapEntry *entry = NULL; (entry = map_next(&memory->fixed_factors, entry));) {
        if (entry->pointer) {
            free(((FixedFactor *)entry->pointer)->slices);
        }
    }
    map_free_with_pointers(&memory->fixed_factors);
    used_bytes -= memory->fixed_factor_bytes;
    memory->fixed_factor_bytes = 0;
}

static bool make_room(History *history, const Call *call, bool promising) {
    Shape shape = call->shape;
    uint64_t longest = shape.m > shape.n ? shape.m : shape.n;
    longest = longest > shape.k ? longest : shape.k;
    uint64_t lines = shape.m + shape.n + 1;
    size_t fixed_factor_bytes = FACTOR_COUNT * (FIXED_FACTOR_BYTES + shape.k * sizeof(uint64_t));
    Memory *memory = history->memory = promising ? &history->long_term : &history->short_term;
    KeySet *seen = &memory->seen;
    if (!promising &&
        (seen->count > SHORT_TERM_KEYS + SHORT_TERM_CALLS * lines ||
         memory->fixed_factor_bytes > SHORT_TERM_BYTES + SHORT_TERM_CALLS * fixed_factor_bytes)) {
        for (size_t i = 0; i < seen->capacity; i++) {
            seen->keys[i] = 0;
        }
        seen->count = 0;
        forget_fixed_factors(memory);
    }
    return grow_scratch(history, digest_words(longest, call->routine.precision)) &&
           grow_set(seen, lines) && used_bytes + fixed_factor_bytes <= CAP_BYTES;
}

bool history_prepare(History *history, const Call *call, bool promising) {
    if (make_room(history, call, promising)) {
        return true;
    }
    note_remark(history->output,
                "The shim's memory of rows and slices reached its cap, so delta savings may be "
                "understated.");
    history_free(history);
    return make_room(history, call, promising);
}

static bool charge_for_fixed_factors(History *history, size_t bytes) {
    bool charged = reserve(bytes);
    history->memory->fixed_factor_bytes += charged ? bytes : 0;
    return charged;
}

FixedFactor *history_fixed_factor(History *history, uint64_t key) {
    MapEntry *entry = map_find(&history->memory->fixed_factors, key);
    if (!entry && charge_for_fixed_factors(history, FIXED_FACTOR_BYTES) &&
        (entry = map_insert(&history->memory->fixed_factors, key))) {
        entry->pointer = calloc(1, sizeof(FixedFactor));
    }
    return entry ? entry->pointer : NULL;
}

bool history_keep_slices(History *history, FixedFactor *fixed, const uint64_t *slices,
                         uint64_t count) {
    if (!fixed->slices && charge_for_fixed_factors(history, count * sizeof *slices)) {
        fixed->slices = malloc(count * sizeof *slices);
        fixed->slice_count = fixed->slices ? count : 0;
    }
    if (!fixed->slices || fixed->slice_count != count) {
        return false;
    }
    memcpy(fixed->slices, slices, count * sizeof *slices);
    return true;
}

uint64_t history_count_and_add(History *history, const uint64_t *keys, size_t count) {
    KeySet set = history->memory->seen;
    uint64_t stamp = history->calls & STAMP_BITS;
    uint64_t known = 0;
    for (size_t i = 0; i < count && i < PREFETCH_AHEAD; i++) {
        __builtin_prefetch(&set.keys[home_of(&set, keys[i])]);
    }
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_AHEAD < count) {
            __builtin_prefetch(&set.keys[home_of(&set, keys[i + PREFETCH_AHEAD])]);
        }
        if (keys[i] <= STAMP_BITS) {
            continue;
        }
        uint64_t *slot = probe(&set, keys[i]);
        if (*slot == 0) {
            *slot = (keys[i] & ~(uint64_t)STAMP_BITS) | stamp;
            set.count++;
        }
        known += (*slot & STAMP_BITS) != stamp;
    }
    history->memory->seen.count = set.count;
    return known;
}

void history_free(History *history) {
    forget_fixed_factors(&history->long_term);
    forget_fixed_factors(&history->short_term);
    free_set(&history->long_term.seen);
    free_set(&history->short_term.seen);
    free_words(history->workspace, WORKSPACE_ARRAYS * history->longest);
    history->workspace = NULL;
    history->longest = 0;
}

void history_after_fork(void) {
    used_bytes = 0;
}
