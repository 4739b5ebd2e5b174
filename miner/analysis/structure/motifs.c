#include "miner/analysis/structure/motifs.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "miner/analysis/structure/periods.h"
#include "miner/base/memory.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    WINDOW_CALLS = 8 * LONGEST_PERIOD,
    MOST_MOTIFS = 4096,
    /* Inside a longer repetition, fewer calls than this are its detail and no motif. */
    FEWEST_NESTED_CALLS = 8,
};

typedef struct {
    const Site *site;
    Routine routine;
    Shape shape;
    uint64_t flops, ns, weight;
} WindowCall;

/* Neighbours that have shared a factor so far. */
typedef struct {
    Motif motif; /* of length 0 between groups */
    double flops, ns;
    uint64_t weight;
} SharingGroup;

typedef struct {
    Motifs *motifs;
    uint64_t burst;
    uint64_t *tokens; /* a digest of each call's routine and shape */
    WindowCall *calls;
    size_t count, capacity;
    uint64_t digests[FACTOR_COUNT]; /* this and `flags` are of the latest call */
    uint64_t flags;
    SharingGroup group;
} Window;

static void add_site(Motif *motif, const Site *site) {
    for (size_t i = 0; i < motif->site_count; i++) {
        if (motif->sites[i] == site) {
            return;
        }
    }
    if (motif->site_count < MOST_MOTIF_SITES) {
        motif->sites[motif->site_count++] = site;
    }
}

static void add_step(Motif *motif, const WindowCall *call) {
    MotifStep *last = motif->step_count ? &motif->steps[motif->step_count - 1] : NULL;
    Routine routine = call->routine;
    motif->length++;
    if (last && same_shape(last->shape, call->shape) &&
        routine_number(last->routine) == routine_number(routine)) {
        last->calls++;
    } else if (motif->step_count < MOST_MOTIF_STEPS) {
        motif->steps[motif->step_count++] = (MotifStep){routine, call->shape, 1};
    }
    add_site(motif, call->site);
}

/* Where the table is full, a newcomer takes the place of the cheapest of a few others. */
static Motif *make_room(Motifs *motifs, uint64_t key, double flops) {
    enum { CANDIDATES = 8 };
    if (motifs->count < MOST_MOTIFS) {
        motifs->items = with_room(motifs->items, motifs->count, sizeof *motifs->items);
        return &motifs->items[motifs->count++];
    }
    Motif *cheapest = &motifs->items[key % MOST_MOTIFS];
    for (uint64_t i = 1; i < CANDIDATES; i++) {
        Motif *other = &motifs->items[mix(key, i) % MOST_MOTIFS];
        cheapest = other->flops < cheapest->flops ? other : cheapest;
    }
    return cheapest->flops < flops ? cheapest : NULL;
}

static Motif *find_motif(const Motifs *motifs, uint64_t key) {
    const MapEntry *entry = map_find(&motifs->positions, key);
    Motif *motif = entry ? &motifs->items[entry->number] : NULL;
    return motif && motif->key == key ? motif : NULL;
}

/* Drops the keys of motifs that have lost their places. */
static void reindex(Motifs *motifs) {
    map_free(&motifs->positions);
    for (size_t i = 0; i < motifs->count; i++) {
        map_entry(&motifs->positions, motifs->items[i].key)->number = i;
    }
}

static void add_occurrences(Motifs *motifs, const Motif *found) {
    Motif *motif = find_motif(motifs, found->key);
    if (motif) {
        motif->count += found->count;
        motif->flops += found->flops;
        motif->ns += found->ns;
        motif->estimated |= found->estimated;
        for (size_t i = 0; i < found->site_count; i++) {
            add_site(motif, found->sites[i]);
        }
    } else if ((motif = make_room(motifs, found->key, found->flops))) {
        *motif = *found;
        map_entry(&motifs->positions, found->key)->number = (uint64_t)(motif - motifs->items);
        if (motifs->positions.count > (size_t)4 * MOST_MOTIFS) {
            reindex(motifs);
        }
    }
}

/* Cheaper than zeroing the lists too. */
static void start_motif(Motif *motif, MotifKind kind) {
    memset(motif, 0, offsetof(Motif, steps));
    motif->kind = kind;
}

/* An occurrence is seen only when its rarest call is, so it stands for as many as that does. */
static void count_occurrence(Motif *motif, double flops, double ns, uint64_t weight) {
    double times = (double)larger(weight, 1);
    motif->count += times;
    motif->flops += times * flops;
    motif->ns += times * ns;
    motif->estimated |= weight > 0;
}

static void add_sequence(const Window *window, const Stretch *stretch, size_t repeats) {
    const WindowCall *call = window->calls + stretch->start;
    Motif motif;
    start_motif(&motif, MOTIF_SEQUENCE);
    motif.key = cycle_key(window->tokens + stretch->start, stretch->period);
    for (size_t i = 0; i < stretch->period; i++) {
        add_step(&motif, &call[i]);
    }
    for (size_t repeat = 0; repeat < repeats; repeat++) {
        double flops = 0;
        double ns = 0;
        uint64_t weight = 0;
        for (size_t i = 0; i < stretch->period; i++, call++) {
            flops += (double)call->flops;
            ns += (double)call->ns;
            weight = larger(weight, call->weight);
            if (repeat > 0 && call->site != (call - stretch->period)->site) {
                add_site(&motif, call->site);
            }
        }
        count_occurrence(&motif, flops, ns, weight);
    }
    add_occurrences(window->motifs, &motif);
}

/* Between two repeats of the longest stretch that reaches the window's end, with two to spare, so
 * that the next window goes on counting where this one stops. */
static size_t place_to_cut(Stretches stretches, size_t count) {
    size_t cut = count;
    size_t earliest = count;
    for (const Stretch *it = stretches.items; it < stretches.items + stretches.count; it++) {
        size_t repeats = (it->end - it->start) / it->period;
        if (it->end == count && it->start < earliest) {
            earliest = it->start;
            cut = it->start + (repeats >= 4 ? repeats - 2 : 0) * it->period;
        }
    }
    return cut;
}

static void search_window(Window *window, bool goes_on) {
    Stretches stretches = find_stretches(window->tokens, window->count);
    size_t cut =
        goes_on && stretches.count > 0 ? place_to_cut(stretches, window->count) : window->count;
    for (size_t i = 0; i < stretches.count; i++) {
        const Stretch *stretch = &stretches.items[i];
        size_t end = stretch->end < cut ? stretch->end : cut;
        size_t repeats = end > stretch->start ? (end - stretch->start) / stretch->period : 0;
        if (repeats >= 2 &&
            (!stretch->nested || repeats * stretch->period >= FEWEST_NESTED_CALLS)) {
            add_sequence(window, stretch, repeats);
        }
    }
    free(stretches.items);
    window->count -= cut;
    memmove(window->tokens, window->tokens + cut, window->count * sizeof *window->tokens);
    memmove(window->calls, window->calls + cut, window->count * sizeof *window->calls);
}

static void close_group(Window *window) {
    SharingGroup *group = &window->group;
    if (group->motif.length > 0) {
        count_occurrence(&group->motif, group->flops, group->ns, group->weight);
        add_occurrences(window->motifs, &group->motif);
        group->motif.length = 0;
    }
}

static void join_group(SharingGroup *group, const WindowCall *call, uint64_t token) {
    Motif *motif = &group->motif;
    add_step(motif, call);
    motif->key = nonzero(mix(motif->key, token));
    motif->merged =
        (Shape){call->shape.m + (motif->shared == ROLE_RHS ? motif->merged.m : 0), call->shape.k,
                call->shape.n + (motif->shared == ROLE_LHS ? motif->merged.n : 0)};
    group->flops += (double)call->flops;
    group->ns += (double)call->ns;
    group->weight = larger(group->weight, call->weight);
}

/* The one factor that a call has in common with the call before it, or ROLE_OUT. */
static Role shared_factor(const Window *window, Routine routine, const CallRecord *call) {
    bool same_lhs = call->factors->digests[ROLE_LHS] == window->digests[ROLE_LHS];
    bool same_rhs = call->factors->digests[ROLE_RHS] == window->digests[ROLE_RHS];
    if (window->count == 0 || same_lhs == same_rhs) {
        return ROLE_OUT;
    }
    const WindowCall *before = &window->calls[window->count - 1];
    bool fits = is_general_product(routine) && call->flags == window->flags &&
                routine_number(routine) == routine_number(before->routine) &&
                call->shape.k == before->shape.k &&
                (same_lhs ? call->shape.m == before->shape.m : call->shape.n == before->shape.n);
    if (!fits) {
        return ROLE_OUT;
    }
    return same_lhs ? ROLE_LHS : ROLE_RHS;
}

/* The latest call is the last in the window. A call belongs to one group at most. */
static void follow_sharing(Window *window, Role shared) {
    SharingGroup *group = &window->group;
    size_t latest = window->count - 1;
    if (group->motif.length > 0 && shared != group->motif.shared) {
        close_group(window);
        return;
    }
    if (shared == ROLE_OUT) {
        return;
    }
    if (group->motif.length == 0) {
        start_motif(&group->motif, MOTIF_SHARED_OPERAND);
        group->motif.shared = shared;
        group->motif.key = shared + 1;
        group->flops = group->ns = 0;
        group->weight = 0;
        join_group(group, &window->calls[latest - 1], window->tokens[latest - 1]);
    }
    join_group(group, &window->calls[latest], window->tokens[latest]);
}

static void end_burst(Window *window) {
    close_group(window);
    if (window->count > 1) {
        search_window(window, false);
    }
    window->count = 0;
}

static void append(Window *window, const Site *site, Routine routine, const CallRecord *call) {
    if (window->count == window->capacity) {
        window->capacity = larger(2 * window->capacity, 16);
        window->tokens = checked(reallocarray(window->tokens, window->capacity, sizeof(uint64_t)));
        window->calls = checked(reallocarray(window->calls, window->capacity, sizeof(WindowCall)));
    }
    window->tokens[window->count] = fingerprint_shape(routine_number(routine), call->shape);
    window->calls[window->count++] =
        (WindowCall){site, routine, call->shape, call->flops, call->ns, call->weight};
    memcpy(window->digests, call->factors->digests, sizeof window->digests);
    window->flags = call->flags;
}

void recent_calls_add(RecentCalls *recent, Motifs *motifs, const Site *site, Routine routine,
                      const CallRecord *call) {
    Window *window = map_item(&recent->by_thread, nonzero(call->thread), sizeof *window);
    window->motifs = motifs;
    if (call->burst != window->burst) {
        end_burst(window);
        window->burst = call->burst;
    }
    Role shared = shared_factor(window, routine, call);
    append(window, site, routine, call);
    follow_sharing(window, shared);
    if (window->count == WINDOW_CALLS) {
        search_window(window, true);
    }
}

void recent_calls_finish(RecentCalls *recent) {
    for (MapEntry *entry = NULL; (entry = map_next(&recent->by_thread, entry));) {
        Window *window = entry->pointer;
        end_burst(window);
        free(window->tokens);
        free(window->calls);
    }
    map_free_with_pointers(&recent->by_thread);
}

void motifs_free(Motifs *motifs) {
    free(motifs->items);
    map_free(&motifs->positions);
    *motifs = (Motifs){0};
}

const char *motif_kind_name(MotifKind kind) {
    return kind == MOTIF_SEQUENCE ? "sequence" : "shared-operand";
}

static void add_shape(Text *text, Shape shape) {
    text_format(text, "%" PRIu64 "x%" PRIu64, shape.m, shape.k);
    if (shape.n > 0) {
        text_format(text, "x%" PRIu64, shape.n);
    }
}

char *motif_describe(const Motif *motif) {
    Text text = {0};
    uint64_t shown = 0;
    /* The last slot of a full list may have missed calls in between. */
    for (size_t i = 0; i < motif->step_count && i + 1 < MOST_MOTIF_STEPS; i++) {
        const MotifStep *step = &motif->steps[i];
        text_add(&text, i > 0 ? ", " : "");
        if (i == 0 || routine_number(step->routine) != routine_number(step[-1].routine)) {
            text_format(&text, "%s ", routine_name(step->routine));
        }
        add_shape(&text, step->shape);
        if (step->calls > 1) {
            text_format(&text, " (%" PRIu64 " calls)", step->calls);
        }
        shown += step->calls;
    }
    if (shown < motif->length) {
        text_format(&text, " and %" PRIu64 " more", motif->length - shown);
    }
    if (motif->kind == MOTIF_SHARED_OPERAND) {
        text_format(&text, " with the same %s: could be one product of ", role_name(motif->shared));
        add_shape(&text, motif->merged);
    }
    return text_release(&text);
}
