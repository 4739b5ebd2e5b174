#include "miner/findings/edits.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "core/trace/frame_names.h"
#include "miner/findings/reach.h"

#include <stdlib.h>

/* Sites repeat together if about the same share of each does. */
static const double LEAST_COMMON_SHARE = 0.4, MOST_SPREAD = 0.1;

enum { MOST_SHARED_FRAMES = 12 };

/* Tells whether more than one key has come. A zeroed one is empty. */
typedef struct {
    uint64_t first;
    bool several;
} KeyTracker;

/* The repeats of some sites. A zeroed one is empty. */
typedef struct {
    double flops, repeat_flops;
    double squares;    /* of each site's share of repeats, times its FLOPs */
    double most_fresh; /* the largest share of new work at a site that ran more than once */
} Repetition;

/* Everything under one frame of one path. */
typedef struct {
    Repetition repetition;
    KeyTracker inner_lines; /* the user's next lines, on the way to sites that repeat */
    const Site **sites;
    size_t site_count;
} CallSubtree;

typedef struct {
    KeyTracker lines; /* that lead to a site */
    KeyTracker callers;
} Function;

/* The sites of one kind of worker that have joined a site of the user's. */
typedef struct {
    KeyTracker lines;
    const Stack *stack; /* of one that they have joined */
} Pool;

static void track_key(KeyTracker *tracker, uint64_t key) {
    tracker->several |= tracker->first != 0 && tracker->first != key;
    tracker->first = key;
}

uint64_t line_key_of(const Frame *frame) {
    return stack_key(&(Stack){(Frame *)frame, 1});
}

static uint64_t function_key(const Frame *frame) {
    return fingerprint_bytes(fingerprint_bytes(0, span_of(frame->file)), span_of(frame->function));
}

/* The next frame of the user's, going outwards from `frame` and with it; or NULL. */
static const Frame *users_frame(const Stack *stack, const Frame *frame) {
    for (; frame && frame < stack->frames + stack->count; frame++) {
        if (frame_is_users(frame)) {
            return frame;
        }
    }
    return NULL;
}

static uint64_t path_key(const Stack *stack, const Frame *innermost) {
    return stack_key(
        &(Stack){(Frame *)innermost, (size_t)(stack->frames + stack->count - innermost)});
}

/* That of a frame with the library function that it calls, since one line may call several. */
static uint64_t callee_key(const Stack *stack, const Frame *frame) {
    return nonzero(
        mix(path_key(stack, frame), frame > stack->frames ? function_key(frame - 1) : 0));
}

static void repetition_add(Repetition *repetition, const Tally *tally) {
    double share = ratio(tally->repeat_flops, (double)tally->flops);
    repetition->flops += (double)tally->flops;
    repetition->repeat_flops += tally->repeat_flops;
    repetition->squares += tally->repeat_flops * share;
    /* Nothing is known of a routine that is only timed. */
    if (tally_working_calls(tally) > 1 && tally->flops > 0) {
        repetition->most_fresh = fmax(repetition->most_fresh, 1 - share);
    }
}

static CallSubtree *add_to_caller(Edits *edits, uint64_t key, const Site *site) {
    CallSubtree *caller = map_item(&edits->callers, key, sizeof *caller);
    repetition_add(&caller->repetition, &site->tally);
    caller->sites = with_room(caller->sites, caller->site_count, sizeof(Site *));
    caller->sites[caller->site_count++] = site;
    return caller;
}

static void survey_path(Edits *edits, const Finding *finding) {
    const Stack *stack = &finding->site->stack;
    const Frame *inner = NULL;
    for (const Frame *frame = users_frame(stack, stack->frames); frame;
         inner = frame, frame = users_frame(stack, frame + 1)) {
        CallSubtree *caller = add_to_caller(edits, callee_key(stack, frame), finding->site);
        if (inner && kind_is_repeat(finding->kind)) {
            track_key(&caller->inner_lines, line_key_of(inner));
        }
        Function *function = map_item(&edits->functions, function_key(frame), sizeof *function);
        track_key(&function->lines, frame->line);
        if (inner && inner + 1 == frame) {
            function = map_find(&edits->functions, function_key(inner))->pointer;
            track_key(&function->callers, line_key_of(frame));
        }
    }
}

/* With no frames, it goes by the costliest shape. 0 where there is none. */
static uint64_t sibling_key(const Site *site, size_t frames) {
    uint64_t routine = routine_number(site->routine);
    if (frames > 0) {
        return nonzero(mix(routine, stack_key(&(Stack){site->stack.frames, frames})));
    }
    return site->shapes.count > 0 ? fingerprint_shape(routine, site->shapes.items[0].shape) : 0;
}

static void offer_as_sibling(Edits *edits, const Finding *finding) {
    const Stack *stack = &finding->site->stack;
    const Frame *users = users_frame(stack, stack->frames);
    /* A product on the user's own line is no library's site. */
    for (size_t frames = 0; users && users > stack->frames && frames <= MOST_SHARED_FRAMES &&
                            stack->frames + frames <= users;
         frames++) {
        uint64_t key = sibling_key(finding->site, frames);
        MapEntry *entry = key ? map_entry(&edits->siblings, key) : NULL;
        if (entry && !entry->pointer) {
            entry->pointer = (void *)finding;
        }
    }
}

/* A worker's path starts in a library. The same site elsewhere shows who asked for the work. */
static const Stack *sibling_of(const Edits *edits, const Site *site) {
    size_t most = site->stack.count < MOST_SHARED_FRAMES ? site->stack.count : MOST_SHARED_FRAMES;
    for (size_t frames = most + 1; frames-- > 0;) {
        uint64_t key = sibling_key(site, frames);
        const MapEntry *sibling = key ? map_find(&edits->siblings, key) : NULL;
        if (sibling) {
            return &((const Finding *)sibling->pointer)->site->stack;
        }
    }
    return NULL;
}

static bool is_workers(const Stack *stack) {
    return stack->count > 0 && !users_frame(stack, stack->frames);
}

static uint64_t pool_key(const Stack *stack) {
    return line_key_of(&stack->frames[stack->count - 1]);
}

static void survey_pool(Edits *edits, const Site *site) {
    const Stack *sibling = is_workers(&site->stack) ? sibling_of(edits, site) : NULL;
    if (sibling) {
        Pool *pool = map_item(&edits->pools, pool_key(&site->stack), sizeof *pool);
        track_key(&pool->lines, line_key_of(users_frame(sibling, sibling->frames)));
        pool->stack = sibling;
    }
}

Edits edits_survey(const Findings *findings, Sources *sources) {
    Edits edits = {.sources = sources};
    for (size_t i = 0; i < findings->site_count; i++) {
        survey_path(&edits, &findings->sites[i]);
        offer_as_sibling(&edits, &findings->sites[i]);
    }
    for (size_t i = 0; i < findings->site_count; i++) {
        survey_pool(&edits, findings->sites[i].site);
    }
    return edits;
}

/* A worker's site with no sibling goes where its pool's other sites went, if they agree. */
static const Stack *stack_with_users_frame(const Edits *edits, const Site *site) {
    if (!is_workers(&site->stack)) {
        return &site->stack;
    }
    const Stack *sibling = sibling_of(edits, site);
    const MapEntry *found = map_find(&edits->pools, pool_key(&site->stack));
    const Pool *pool = found ? found->pointer : NULL;
    if (!sibling && pool && !pool->lines.several) {
        return pool->stack;
    }
    return sibling ? sibling : &site->stack;
}

static const CallSubtree *caller_at(const Edits *edits, const Stack *stack, const Frame *frame) {
    return map_find(&edits->callers, callee_key(stack, frame))->pointer;
}

static bool repeats_whole(const Repetition *repetition) {
    double share = ratio(repetition->repeat_flops, repetition->flops);
    double variance = ratio(repetition->squares, repetition->flops) - share * share;
    return share >= LEAST_COMMON_SHARE && variance <= MOST_SPREAD * MOST_SPREAD &&
           1 - repetition->most_fresh >= share / 2;
}

/* How many of their outermost frames two paths have in common. */
static size_t common_frames(const Stack *a, const Stack *b) {
    size_t count = 0;
    while (count < a->count && count < b->count) {
        const Frame *one = &a->frames[a->count - 1 - count];
        const Frame *other = &b->frames[b->count - 1 - count];
        if (one->line != other->line || one->offset != other->offset ||
            !frames_share_function(one, other)) {
            break;
        }
        count++;
    }
    return count;
}

const Frame *repeating_part(const Edits *edits, const Edit *edit) {
    const Stack *stack = edit->stack;
    if (!edit->frame || !frame_is_users(edit->frame)) {
        return NULL;
    }
    const CallSubtree *caller = caller_at(edits, stack, edit->frame);
    if (repeats_whole(&caller->repetition)) {
        return NULL;
    }
    size_t *common = allocate(caller->site_count, sizeof *common);
    for (size_t i = 0; i < caller->site_count; i++) {
        common[i] = common_frames(stack, &caller->sites[i]->stack);
    }
    const Frame *found = NULL;
    for (size_t depth = (size_t)(edit->frame - stack->frames); depth > 1 && !found; depth--) {
        Repetition under = {0};
        size_t sites = 0;
        for (size_t i = 0; i < caller->site_count; i++) {
            if (common[i] > stack->count - depth) {
                repetition_add(&under, &caller->sites[i]->tally);
                sites++;
            }
        }
        found = sites > 1 && repeats_whole(&under) ? &stack->frames[depth - 2] : NULL;
    }
    free(common);
    return found;
}

/* A function that wraps one product for several callers, and has no loop around it. */
static bool is_helper(const Edits *edits, const Frame *frame) {
    const Function *function = map_find(&edits->functions, function_key(frame))->pointer;
    return !function->lines.several && function->callers.several &&
           source_loop(edits->sources, frame) != LOOP_AROUND;
}

/* False only where the source shows that neither this line nor a caller of it is in a loop. */
static bool may_run_again(const Edits *edits, const Stack *stack, const Frame *frame) {
    for (const Frame *outer = NULL; frame; frame = outer) {
        outer = users_frame(stack, frame + 1);
        bool is_called_back = outer && outer != frame + 1;
        if (is_called_back || source_loop(edits->sources, frame) != LOOP_NONE) {
            return true;
        }
    }
    return false;
}

/* The outermost caller that gathers several repeating lines, with nothing else under it. */
static const Frame *repeating_caller(const Edits *edits, KindId kind, const Stack *stack,
                                     const Frame *frame) {
    /* What another site computed first repeats though its line runs once; its callers do not. */
    bool is_copy = kind == KIND_DUPLICATE;
    for (const Frame *outer = users_frame(stack, frame + 1); outer;
         outer = users_frame(stack, outer + 1)) {
        const CallSubtree *caller = caller_at(edits, stack, outer);
        bool is_all_copied = is_copy && caller->repetition.repeat_flops >= caller->repetition.flops;
        if (!repeats_whole(&caller->repetition) ||
            !(is_all_copied || may_run_again(edits, stack, outer))) {
            break;
        }
        frame = caller->inner_lines.several ? outer : frame;
    }
    return frame;
}

Edit line_of(const Edits *edits, const Site *site) {
    const Stack *stack = stack_with_users_frame(edits, site);
    const Frame *frame = stack_headline_frame(stack);
    /* In a program with no lines, the place to edit is still not inside a library such as GSL. */
    while (frame && !frame_is_users(frame) && frame_language(frame) == LANGUAGE_NATIVE &&
           frame_is_linear_algebra(frame) && frame + 1 < stack->frames + stack->count) {
        frame++;
    }
    while (frame && frame_is_users(frame) && is_helper(edits, frame) &&
           users_frame(stack, frame + 1) == frame + 1) {
        frame++;
    }
    return (Edit){.stack = stack, .frame = frame};
}

Edit edit_for(const Edits *edits, const Site *site, KindId kind) {
    Edit edit = line_of(edits, site);
    if (edit.frame && frame_is_users(edit.frame)) {
        if (kind_is_repeat(kind)) {
            edit.frame = repeating_caller(edits, kind, edit.stack, edit.frame);
        }
        /* Under a line that runs once, it is a library's own loop that repeats. */
        edit.runs_again = kind == KIND_DUPLICATE || may_run_again(edits, edit.stack, edit.frame);
        edit.repeats_whole =
            edit.runs_again && repeats_whole(&caller_at(edits, edit.stack, edit.frame)->repetition);
    }
    find_reach(edits->sources, &edit);
    return edit;
}

void edits_free(Edits *edits) {
    for (MapEntry *entry = NULL; (entry = map_next(&edits->callers, entry));) {
        free((void *)((CallSubtree *)entry->pointer)->sites);
    }
    map_free_with_pointers(&edits->callers);
    map_free_with_pointers(&edits->functions);
    map_free_with_pointers(&edits->pools);
    map_free(&edits->siblings);
}
