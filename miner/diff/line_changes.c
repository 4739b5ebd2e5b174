#include "miner/diff/line_changes.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "miner/check/matching.h"
#include "miner/check/unlisted.h"

#include <stdlib.h>

/* Lines move when others are added, so the sites that both runs have show where each one went. */
typedef struct {
    Map new_by_old; /* of lines' keys */
    Map arrivals;   /* a set of the new ones */
} LineMoves;

static const Frame *frame_of(const Difference *difference, const Change *change, Side side) {
    return difference->sides[side]->hot_lines[change->sides[side]->hot_line].frame;
}

/* The two runs may be from different folders. */
static uint64_t key_of(const Frame *frame) {
    if (!frame) {
        return 1;
    }
    uint64_t key = fingerprint_bytes(mix(frame->line, frame->offset), span_of(frame->code));
    return nonzero(
        fingerprint_bytes(key, span_of(frame->line ? base_name(frame->file) : frame->function)));
}

static LineMoves find_moves(const Difference *difference, Changes changes) {
    LineMoves moves = {0};
    for (const Change *change = changes.items; change < changes.items + changes.count; change++) {
        if (change->sides[SIDE_BASELINE] && change->sides[SIDE_CURRENT]) {
            uint64_t now = key_of(frame_of(difference, change, SIDE_CURRENT));
            map_entry(&moves.new_by_old, key_of(frame_of(difference, change, SIDE_BASELINE)))
                ->number = now;
            map_entry(&moves.arrivals, now);
        }
    }
    return moves;
}

static uint64_t row_of(const Difference *difference, const LineMoves *moves, const Change *change) {
    if (change->sides[SIDE_CURRENT]) {
        return key_of(frame_of(difference, change, SIDE_CURRENT));
    }
    uint64_t old = key_of(frame_of(difference, change, SIDE_BASELINE));
    const MapEntry *moved = map_find(&moves->new_by_old, old);
    if (moved) {
        return moved->number;
    }
    /* Its number may belong to another line now. */
    return map_find(&moves->arrivals, old) ? nonzero(scramble(old)) : old;
}

static LineWork work_of(const Difference *difference, const Change *change, Side side) {
    const Finding *finding = change->sides[side];
    const Findings *findings = difference->sides[side];
    double seconds = difference->times == TIMES_OF_RUN
                         ? site_share(findings, finding) * findings->program.seconds
                         : finding->seconds;
    return (LineWork){true, frame_of(difference, change, side),
                      tally_working_calls(&finding->site->tally), finding->site->tally.flops,
                      difference->times == TIMES_NONE ? 0 : seconds};
}

static void add_work(LineWork *sum, LineWork work) {
    sum->frame = sum->is_present ? sum->frame : work.frame;
    sum->is_present |= work.is_present;
    sum->calls += work.calls;
    sum->flops += work.flops;
    sum->seconds += work.seconds;
}

static void add_change(LineChange *sum, const LineChange *line) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        add_work(&sum->sides[side], line->sides[side]);
    }
}

static int by_size(const void *left, const void *right) {
    const LineChange *a = left;
    const LineChange *b = right;
    int order = FALLING(fabs(seconds_rise(a)), fabs(seconds_rise(b)));
    order = order ? order : FALLING(fabs(flops_rise(a)), fabs(flops_rise(b)));
    for (Side side = 0; side < SIDE_COUNT && !order; side++) {
        order = RISING(key_of(a->sides[side].frame), key_of(b->sides[side].frame));
    }
    return order;
}

static KnownTimes times_of(const Findings *findings) {
    if (!isnan(findings->program.seconds)) {
        return TIMES_OF_RUN;
    }
    return mining_has_times(findings->mining) ? TIMES_OF_CALLS : TIMES_NONE;
}

static void list_lines(Difference *difference, const Map *rows) {
    difference->lines = allocate(rows->count, sizeof(LineChange));
    for (MapEntry *entry = NULL; (entry = map_next(rows, entry));) {
        const LineChange *line = entry->pointer;
        const LineWork *before = &line->sides[SIDE_BASELINE];
        const LineWork *after = &line->sides[SIDE_CURRENT];
        add_change(&difference->total, line);
        if (before->calls == after->calls && before->flops == after->flops) {
            add_change(&difference->unchanged, line);
        } else {
            difference->lines[difference->count++] = *line;
        }
    }
    qsort(difference->lines, difference->count, sizeof(LineChange), by_size);
}

Difference difference_of(const Findings *const sides[SIDE_COUNT]) {
    KnownTimes before = times_of(sides[SIDE_BASELINE]);
    KnownTimes after = times_of(sides[SIDE_CURRENT]);
    Difference difference = {{sides[SIDE_BASELINE], sides[SIDE_CURRENT]},
                             .times = before < after ? before : after};
    Changes changes = match_sites(sides);
    difference.unlisted = leave_out_unlisted(sides, changes.items, changes.count);
    LineMoves moves = find_moves(&difference, changes);
    Map rows = {0};
    for (const Change *change = changes.items; change < changes.items + changes.count; change++) {
        for (Side side = 0; side < SIDE_COUNT && change->kind != CHANGE_IGNORED; side++) {
            if (change->sides[side]) {
                LineChange *line =
                    map_item(&rows, row_of(&difference, &moves, change), sizeof *line);
                add_work(&line->sides[side], work_of(&difference, change, side));
            }
        }
    }
    list_lines(&difference, &rows);
    map_free_with_pointers(&rows);
    map_free(&moves.new_by_old);
    map_free(&moves.arrivals);
    free(changes.items);
    return difference;
}
