#include "miner/check/matching.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "miner/files/summary/summary.h"

#include <stdlib.h>

/* Lines of one function share a lineless key, as most of a stripped program's sites do. So each
 * round pairs the sites that are left by weaker evidence, and ties go by their order in the code.
 */
typedef enum {
    SAME_FIGURES,
    SAME_WORK,
    SAME_WORK_PER_CALL,
    SAME_PATH,
    SAME_FIGURES_ELSEWHERE,
    SAME_WORK_ELSEWHERE,
    ROUND_COUNT
} Round;

typedef struct {
    const Finding *finding;
    uint64_t lineless_key;
    uint64_t key; /* in this round */
} Candidate;

typedef struct {
    Candidate *items;
    size_t count;
} Candidates;

static Span plain_function_name(const Frame *frame) {
    if (!frame->function[0]) {
        return span_of(frame->module);
    }
    /* A name from a symbol table may end in a compiler's ".constprop.0", a library's in ".so.3". */
    return (Span){frame->function, strcspn(frame->function, frame->line > 0 ? "" : ".")};
}

uint64_t lineless_key(const Site *site) {
    uint64_t key = fingerprint_bytes(routine_number(site->routine), span_of(site->label));
    for (size_t i = 0; i < site->stack.count; i++) {
        const Frame *frame = &site->stack.frames[i];
        key = fingerprint_bytes(key, plain_function_name(frame));
        key = fingerprint_bytes(key, span_of(base_name(frame->file)));
    }
    return key;
}

static uint64_t key_in(Round round, const Candidate *candidate) {
    const Site *site = candidate->finding->site;
    const Tally *tally = &site->tally;
    uint64_t place = round > SAME_PATH ? routine_number(site->routine) : candidate->lineless_key;
    uint64_t work = mix(mix(place, tally->calls), (uint64_t)tally->flops);
    switch (round) {
    case SAME_FIGURES:
    case SAME_FIGURES_ELSEWHERE:
        return mix(work, (uint64_t)tally_whole_reusable(tally));
    case SAME_WORK_PER_CALL:
        return mix(place, (uint64_t)(tally->flops / tally->calls));
    case SAME_PATH:
        return place;
    default:
        return work;
    }
}

static int by_key_then_position(const void *left, const void *right) {
    const Site *a = ((const Candidate *)left)->finding->site;
    const Site *b = ((const Candidate *)right)->finding->site;
    int order = order_of(((const Candidate *)left)->key, ((const Candidate *)right)->key);
    order = order ? order : order_of(a->stack.count, b->stack.count);
    for (size_t i = a->stack.count; order == 0 && i-- > 0;) {
        order = order_of(a->stack.frames[i].line, b->stack.frames[i].line);
        order = order ? order : order_of(a->stack.frames[i].offset, b->stack.frames[i].offset);
    }
    return order ? order : order_of(a->key, b->key);
}

static Candidates candidates_of(const Findings *findings) {
    size_t count = findings ? findings->site_count : 0;
    Candidates candidates = {allocate(count, sizeof(Candidate)), count};
    for (size_t i = 0; i < count; i++) {
        candidates.items[i].finding = &findings->sites[i];
        candidates.items[i].lineless_key = lineless_key(findings->sites[i].site);
    }
    return candidates;
}

static void sort_for(Round round, Candidates *candidates) {
    for (size_t i = 0; i < candidates->count; i++) {
        candidates->items[i].key = key_in(round, &candidates->items[i]);
    }
    qsort(candidates->items, candidates->count, sizeof(Candidate), by_key_then_position);
}

/* Leaves the candidates that found no partner. */
static void pair_equal_keys(Candidates unpaired[SIDE_COUNT], Changes *changes) {
    size_t next[SIDE_COUNT] = {0};
    size_t kept[SIDE_COUNT] = {0};
    const Candidates *old = &unpaired[SIDE_BASELINE];
    const Candidates *now = &unpaired[SIDE_CURRENT];
    while (next[SIDE_BASELINE] < old->count || next[SIDE_CURRENT] < now->count) {
        int order = (next[SIDE_BASELINE] == old->count) - (next[SIDE_CURRENT] == now->count);
        if (order == 0) {
            order =
                order_of(old->items[next[SIDE_BASELINE]].key, now->items[next[SIDE_CURRENT]].key);
        }
        if (order == 0) {
            changes->items[changes->count++] =
                (Change){.sides = {old->items[next[SIDE_BASELINE]++].finding,
                                   now->items[next[SIDE_CURRENT]++].finding}};
        } else {
            Side side = order < 0 ? SIDE_BASELINE : SIDE_CURRENT;
            unpaired[side].items[kept[side]++] = unpaired[side].items[next[side]++];
        }
    }
    unpaired[SIDE_BASELINE].count = kept[SIDE_BASELINE];
    unpaired[SIDE_CURRENT].count = kept[SIDE_CURRENT];
}

Changes match_sites(const Findings *const sides[SIDE_COUNT]) {
    Candidates unpaired[SIDE_COUNT] = {candidates_of(sides[SIDE_BASELINE]),
                                       candidates_of(sides[SIDE_CURRENT])};
    size_t most = unpaired[SIDE_BASELINE].count + unpaired[SIDE_CURRENT].count;
    Changes changes = {allocate(most, sizeof(Change)), 0};
    for (Round round = 0; round < ROUND_COUNT; round++) {
        sort_for(round, &unpaired[SIDE_BASELINE]);
        sort_for(round, &unpaired[SIDE_CURRENT]);
        pair_equal_keys(unpaired, &changes);
    }
    for (Side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < unpaired[side].count; i++) {
            changes.items[changes.count++].sides[side] = unpaired[side].items[i].finding;
        }
        free(unpaired[side].items);
    }
    return changes;
}
