#include "miner/check/older_format.h"

#include "core/content/fingerprint.h"
#include "miner/findings/remedies.h"

#include <math.h>

static bool is_inside_lapack(const Finding *finding) {
    return finding && stack_is_inside_lapack(&finding->site->stack);
}

static bool is_unseen(const Change *change, Side older, unsigned sight) {
    /* Format 1.0 has the products that LAPACK makes, where later ones have the LAPACK call. */
    if (sight == 0 && (is_inside_lapack(change->sides[SIDE_BASELINE]) ||
                       is_inside_lapack(change->sides[SIDE_CURRENT]))) {
        return true;
    }
    return !change->sides[older] && latest_finding(change)->site->since > sight;
}

static bool has_forgotten_rows(const Mining *mining) {
    for (size_t i = 0; i < mining->notes.count; i++) {
        if (strstr(mining->notes.items[i], "reached its cap")) {
            return true;
        }
    }
    return false;
}

typedef struct {
    Map left_out; /* of sites, by address */
    bool forgot_rows, lacks_across;
} Blindness;

/* How far the two versions may disagree on a site's reuse. The calls that only one of them sees
 * shift its samples, and can be the first of a repeat. */
static double error_of(const Site *site, Side side, const Blindness *blindness) {
    const Tally *tally = &site->tally;
    double error = tally->fingerprinted_calls > 0 ? tally->error_below + tally->error_above : 0;
    error += tally->distant_flops; /* which format 1.0 cannot show */
    /* It also forgot all rows at its cap, and between samples all but the latest. */
    error += blindness->forgot_rows || tally->error_below > 0 ? tally_delta_flops(tally) : 0;
    if (site->source && map_find(&blindness->left_out, (uintptr_t)site->source)) {
        error += (double)tally->foreign_repeats / fmax(1, (double)tally->seen_repeats) *
                 tally->repeat_flops;
    }
    /* Its summaries lack the repeats across processes, which the schedule trades for the others. */
    if (blindness->lacks_across && side == SIDE_BASELINE && tally->first_calls > 1) {
        error += (double)tally->flops - tally->repeat_flops;
    }
    return error + (blindness->lacks_across ? tally->worker_flops : 0);
}

/* The changes that have one key. */
typedef struct {
    double calls_rise, flops_rise, reuse_rise, error;
} Group;

/* One of an interpreter's sites in format 1.0 is several now, by other names. */
static uint64_t group_key(Change *change) {
    const Site *site = latest_finding(change)->site;
    if (change->kind != CHANGE_NEW && change->kind != CHANGE_VANISHED) {
        return (uintptr_t)change;
    }
    bool is_interpreted = site_language(site) != LANGUAGE_NATIVE;
    for (size_t i = 0; i < site->stack.count; i++) {
        const Frame *frame = &site->stack.frames[i];
        is_interpreted |= frame_is_python(frame) || strstr(frame->module, ".cpython-") ||
                          strcmp(frame->function, "(generated code)") == 0;
    }
    if (is_interpreted) {
        change->path_key = fingerprint_bytes(routine_number(site->routine), span_of(site->label));
    }
    return is_interpreted ? change->path_key : (uintptr_t)change;
}

static void excuse_reuse(Change *changes, size_t count, const Blindness *blindness) {
    Map groups = {0};
    for (Change *change = changes; change < changes + count; change++) {
        Group *group = checked(map_block(&groups, group_key(change), sizeof *group));
        group->calls_rise += rise_of(&change->amounts, MEASURE_CALLS);
        group->flops_rise += rise_of(&change->amounts, MEASURE_FLOPS);
        group->reuse_rise += change->reuse_rise;
        for (Side side = 0; side < SIDE_COUNT; side++) {
            group->error +=
                change->sides[side] ? error_of(change->sides[side]->site, side, blindness) : 0;
        }
    }
    for (Change *change = changes; change < changes + count; change++) {
        const Group *group = map_entry(&groups, group_key(change))->pointer;
        change->has_same_reuse |= group->calls_rise == 0 && group->flops_rise == 0 &&
                                  group->error > 0 && fabs(group->reuse_rise) <= ceil(group->error);
    }
    map_free_with_pointers(&groups);
}

size_t leave_out_unseen(const Findings *const sides[SIDE_COUNT], Change *changes, size_t count) {
    unsigned before = mining_sight_of_calls(sides[SIDE_BASELINE]->mining);
    unsigned now = mining_sight_of_calls(sides[SIDE_CURRENT]->mining);
    if (before == now) {
        return 0;
    }
    const Mining *older = sides[before < now ? SIDE_BASELINE : SIDE_CURRENT]->mining;
    Blindness blindness = {.forgot_rows = has_forgotten_rows(older),
                           .lacks_across = before == 0 && older->has_summary};
    size_t marked = 0;
    for (Change *change = changes; change < changes + count; change++) {
        if (is_unseen(change, before < now ? SIDE_BASELINE : SIDE_CURRENT,
                      before < now ? before : now)) {
            change->kind = CHANGE_IGNORED;
            map_entry(&blindness.left_out, (uintptr_t)latest_finding(change)->site);
            marked++;
        }
    }
    excuse_reuse(changes, count, &blindness);
    map_free(&blindness.left_out);
    return marked;
}
