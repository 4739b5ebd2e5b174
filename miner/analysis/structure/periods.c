/* A stretch of period p has p positions in a row that equal the one p further on, so probing every
 * p-th position finds them all in about n log n steps. */
#include "miner/analysis/structure/periods.h"

#include "core/base/mix.h"
#include "miner/base/memory.h"

#include <stdlib.h>

typedef struct {
    const uint64_t *tokens;
    size_t count;
    Stretches found;
    uint32_t *longest; /* per position: the longest stretch over it, plus 1 */
} PeriodSearch;

static size_t length_of(Stretch stretch) {
    return stretch.end - stretch.start;
}

/* An empty one, of period 0, where there is none. */
static Stretch longest_at(const PeriodSearch *search, size_t position) {
    uint32_t number = search->longest[position];
    return number ? search->found.items[number - 1] : (Stretch){0};
}

static bool is_primitive(const uint64_t *pattern, size_t period) {
    for (size_t part = 1; 2 * part <= period; part++) {
        if (period % part == 0 &&
            memcmp(pattern, pattern + part, (period - part) * sizeof *pattern) == 0) {
            return false;
        }
    }
    return true;
}

static void add_stretch(PeriodSearch *search, Stretch stretch) {
    Stretches *found = &search->found;
    found->items = with_room(found->items, found->count, sizeof stretch);
    found->items[found->count++] = stretch;
    for (size_t i = stretch.start; i < stretch.end; i++) {
        if (length_of(longest_at(search, i)) < length_of(stretch)) {
            search->longest[i] = (uint32_t)found->count;
        }
    }
}

/* Returns the next position worth probing. */
static size_t probe(PeriodSearch *search, size_t at, size_t period) {
    /* Inside a stretch of a shorter period, only its multiples can match for long. */
    Stretch known = longest_at(search, at);
    if (known.period > 0 && known.period < period) {
        if (at >= known.start + period && at + 3 * period < known.end) {
            return known.end - 2 * period;
        }
        if (at + period < known.end && period % known.period == 0) {
            return known.end - period > at + period ? known.end - period : at + period;
        }
    }
    const uint64_t *tokens = search->tokens;
    size_t start = at;
    size_t stop = at;
    while (start > 0 && tokens[start - 1] == tokens[start - 1 + period]) {
        start--;
    }
    while (stop + period < search->count && tokens[stop] == tokens[stop + period]) {
        stop++;
    }
    if (stop - start >= period && is_primitive(tokens + start, period)) {
        add_stretch(search, (Stretch){.start = start, .end = stop + period, .period = period});
    }
    return stop + period;
}

Stretches find_stretches(const uint64_t *tokens, size_t count) {
    PeriodSearch search = {
        tokens, count, {allocate(1, sizeof(Stretch)), 0}, allocate(count, sizeof(uint32_t))};
    for (size_t period = 1; period <= LONGEST_PERIOD && 2 * period <= count; period++) {
        for (size_t at = period - 1; at + period < count;) {
            bool may_leap = at + 3 * period < longest_at(&search, at).end;
            at = may_leap || tokens[at] == tokens[at + period] ? probe(&search, at, period)
                                                               : at + period;
        }
    }
    for (size_t i = 0; i < search.found.count; i++) {
        Stretch *stretch = &search.found.items[i];
        stretch->nested = search.longest[(stretch->start + stretch->end) / 2] != i + 1;
    }
    free(search.longest);
    return search.found;
}

/* Where the rotation that sorts first begins. */
static size_t least_rotation(const uint64_t *pattern, size_t period) {
    size_t starts[2] = {0, 1};
    for (size_t matched = 0; starts[0] < period && starts[1] < period && matched < period;) {
        uint64_t first = pattern[(starts[0] + matched) % period];
        uint64_t second = pattern[(starts[1] + matched) % period];
        if (first == second) {
            matched++;
            continue;
        }
        starts[first < second] += matched + 1;
        starts[1] += starts[0] == starts[1];
        matched = 0;
    }
    return starts[0] < starts[1] ? starts[0] : starts[1];
}

uint64_t cycle_key(const uint64_t *pattern, size_t period) {
    size_t start = least_rotation(pattern, period);
    uint64_t key = 0;
    for (size_t i = 0; i < period; i++) {
        key = mix(key, pattern[(start + i) % period]);
    }
    return nonzero(key);
}
