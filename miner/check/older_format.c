#include "miner/check/older_format.h"

#include <math.h>

/* The shim folds the frames inside a LAPACK library into one, with neither line nor offset. */
static bool is_inside_lapack(const Finding *finding) {
    const Stack *stack = finding ? &finding->site->stack : NULL;
    return stack && stack->count > 0 && stack->frames[0].module[0] && stack->frames[0].line == 0 &&
           stack->frames[0].offset == 0;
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

/* The calls that only one version sees shift its samples, and can be the first of a repeat. */
static bool may_have_same_reuse(const Change *change, const Map *left_out, bool forgot_rows,
                                bool lacks_across) {
    if (!change->sides[SIDE_BASELINE] || !change->sides[SIDE_CURRENT] ||
        rise_of(&change->amounts, MEASURE_CALLS) != 0 ||
        rise_of(&change->amounts, MEASURE_FLOPS) != 0) {
        return false;
    }
    double error = 0;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Site *site = change->sides[side]->site;
        const Tally *tally = &site->tally;
        error += tally->fingerprinted_calls > 0 ? tally->error_below + tally->error_above : 0;
        error += tally->distant_flops; /* which format 1.0 cannot show */
        /* It also forgot all rows at its cap, and between samples all but the latest. */
        error += forgot_rows || tally->error_below > 0 ? tally_delta_flops(tally) : 0;
        if (site->source && map_find(left_out, (uintptr_t)site->source)) {
            error += (double)tally->foreign_repeats / fmax(1, (double)tally->seen_repeats) *
                     tally->repeat_flops;
        }
    }
    /* Its summaries lack the repeats across processes, which the schedule trades for the others. */
    const Site *now = change->sides[SIDE_CURRENT]->site;
    if (lacks_across && (now->tally.worker_flops > 0 ||
                         change->sides[SIDE_BASELINE]->site->tally.first_calls > 1)) {
        error += now->tally.worker_flops + (now->tally.is_shared ? now->tally.repeat_flops : 0);
    }
    return error > 0 && fabs(change->reuse_rise) <= ceil(error);
}

size_t leave_out_unseen(const Findings *const sides[SIDE_COUNT], Change *changes, size_t count) {
    unsigned before = mining_sight(sides[SIDE_BASELINE]->mining);
    unsigned now = mining_sight(sides[SIDE_CURRENT]->mining);
    if (before == now) {
        return 0;
    }
    Map left_out = {0}; /* of sites, by address */
    bool forgot_rows =
        has_forgotten_rows(sides[before < now ? SIDE_BASELINE : SIDE_CURRENT]->mining);
    size_t marked = 0;
    for (Change *change = changes; change < changes + count; change++) {
        if (is_unseen(change, before < now ? SIDE_BASELINE : SIDE_CURRENT,
                      before < now ? before : now)) {
            change->kind = CHANGE_IGNORED;
            map_entry(&left_out, (uintptr_t)latest_finding(change)->site);
            marked++;
        }
    }
    for (Change *change = changes; change < changes + count; change++) {
        change->has_same_reuse |=
            may_have_same_reuse(change, &left_out, forgot_rows,
                                before == 0 && sides[SIDE_BASELINE]->mining->has_summary);
    }
    map_free(&left_out);
    return marked;
}
