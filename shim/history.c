#include "shim/history.h"

#include "core/vector.h"
#include "shim/process.h"

#include <stdlib.h>

/* The rest of 64 MiB is left for sites, call paths and buffers. */
static const size_t CAP_BYTES = (size_t)48 << 20;

enum {
    PAIRING_BYTES = sizeof(Pairing) + 128, /* with its share of the map, and malloc's headers */
    FEWEST_SEEN = 1024,
    PREFETCH_AHEAD = 16,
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

static uint64_t *allocate_words(size_t count) {
    if (!reserve(count * sizeof(uint64_t))) {
        return NULL;
    }
    uint64_t *words = malloc(count * sizeof *words);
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
    free_words(history->keys, (1 + SCRATCH_ARRAYS) * history->longest);
    longest += longest / 8;
    history->keys = allocate_words((1 + SCRATCH_ARRAYS) * longest);
    history->longest = history->keys ? longest : 0;
    for (size_t i = 0; i < history->longest; i++) {
        history->keys[i] = line_key(i);
    }
    return history->keys != NULL;
}

/* Where the key is, or else where it belongs. Keys are scrambled already. */
static inline uint64_t *probe(const History *history, uint64_t key) {
    size_t mask = history->seen_capacity - 1;
    size_t index = key & mask;
    while (history->seen[index] != 0 && history->seen[index] != key) {
        index = (index + 1) & mask;
    }
    return &history->seen[index];
}

static bool grow_seen(History *history, uint64_t lines) {
    size_t old_capacity = history->seen_capacity;
    size_t capacity = old_capacity ? old_capacity : FEWEST_SEEN;
    while (history->seen_count + lines > capacity / 2) {
        capacity *= 2;
    }
    if (capacity == old_capacity) {
        return true;
    }
    uint64_t *old = history->seen;
    uint64_t *larger = allocate_words(capacity);
    if (!larger) {
        return false;
    }
    /* Writing it now costs one page fault a page, where calloc's would be read first and cost two.
     */
    explicit_bzero(larger, capacity * sizeof *larger);
    history->seen = larger;
    history->seen_capacity = capacity;
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i]) {
            *probe(history, old[i]) = old[i];
        }
    }
    free_words(old, old_capacity);
    return true;
}

static void forget_pairings(History *history) {
    for (MapEntry *entry = NULL; (entry = map_next(&history->pairings, entry));) {
        if (entry->pointer) {
            free(((Pairing *)entry->pointer)->slices);
        }
    }
    map_free_with_pointers(&history->pairings);
    used_bytes -= history->pairing_bytes;
    history->pairing_bytes = 0;
}

static bool make_room(History *history, uint64_t longest, uint64_t k, uint64_t lines) {
    size_t pairings = FACTOR_COUNT * (PAIRING_BYTES + k * sizeof(uint64_t));
    return grow_scratch(history, longest) && grow_seen(history, lines) &&
           used_bytes + pairings <= CAP_BYTES;
}

bool history_prepare(History *history, uint64_t longest, uint64_t k, uint64_t lines) {
    if (make_room(history, longest, k, lines)) {
        return true;
    }
    process_note("The shim's memory of rows and slices reached its cap, so delta savings may be "
                 "understated.");
    history_free(history);
    return make_room(history, longest, k, lines);
}

static bool charge_pairings(History *history, size_t bytes) {
    bool charged = reserve(bytes);
    history->pairing_bytes += charged ? bytes : 0;
    return charged;
}

Pairing *history_pairing(History *history, uint64_t key) {
    MapEntry *entry = map_find(&history->pairings, key);
    if (!entry && charge_pairings(history, PAIRING_BYTES) &&
        (entry = map_insert(&history->pairings, key))) {
        entry->pointer = calloc(1, sizeof(Pairing));
    }
    return entry ? entry->pointer : NULL;
}

bool history_keep_slices(History *history, Pairing *pairing, const uint64_t *slices,
                         uint64_t count) {
    if (!pairing->slices && charge_pairings(history, count * sizeof *slices)) {
        pairing->slices = malloc(count * sizeof *slices);
        pairing->slice_count = pairing->slices ? count : 0;
    }
    if (!pairing->slices || pairing->slice_count != count) {
        return false;
    }
    memcpy(pairing->slices, slices, count * sizeof *slices);
    return true;
}

uint64_t history_count_and_add(History *history, uint64_t *keys, size_t count) {
    uint64_t known = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_AHEAD < count) {
            __builtin_prefetch(
                &history->seen[keys[i + PREFETCH_AHEAD] & (history->seen_capacity - 1)]);
        }
        if (keys[i] && *probe(history, keys[i])) {
            keys[i] = 0;
            known++;
        }
    }
    /* A second pass, since equal rows within one call are no reuse of an earlier one. */
    for (size_t i = 0; i < count; i++) {
        if (keys[i]) {
            uint64_t *slot = probe(history, keys[i]);
            history->seen_count += *slot == 0;
            *slot = keys[i];
        }
    }
    return known;
}

void history_free(History *history) {
    forget_pairings(history);
    free_words(history->seen, history->seen_capacity);
    free_words(history->keys, (1 + SCRATCH_ARRAYS) * history->longest);
    *history = (History){.calls = history->calls};
}

void history_after_fork(void) {
    used_bytes = 0;
}
