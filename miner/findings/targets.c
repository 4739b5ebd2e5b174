#include "miner/findings/targets.h"

#include "core/base/mix.h"
#include "miner/findings/cache_gain.h"
#include "miner/findings/packages.h"
#include "miner/findings/savings.h"
#include "miner/findings/slow_paths.h"
#include "miner/findings/switches.h"

#include <stdlib.h>

/* Of a library's waste, what the cache must get for it to count as saved. */
static const double LEAST_CACHED = 0.5;
/* A smaller modelled saving is noise. */
static const double LEAST_CAUSE_SHARE = 0.01, LEAST_CAUSE_SECONDS = 0.01;
/* Call times are partly estimates, and no program is all waste. */
static const double MOST_SAVED = 0.999;
enum { LONGEST_TEXT = 200 };

static Condition rank_of(Condition condition) {
    return condition == CONDITION_NONE || condition == CONDITION_OF_SAMPLE ? condition
                                                                           : CONDITION_OF_KIND;
}

static int by_seconds(const void *left, const void *right) {
    const Target *a = left;
    const Target *b = right;
    int order = RISING(rank_of(a->condition), rank_of(b->condition));
    order = order ? order : FALLING(a->seconds, b->seconds);
    order = order ? order : FALLING(a->savings, b->savings);
    order = order || !a->sites || !b->sites ? order : RISING(a->sites[0], b->sites[0]);
    return order ? order : RISING(a->kind, b->kind);
}

static char *text_of(Sources *sources, const Frame *frame) {
    Text text = {0};
    text_add_printable(&text, frame ? source_line(sources, frame) : "");
    if (text.length > LONGEST_TEXT) {
        size_t length = LONGEST_TEXT;
        while (length > 0 && printable_length(text.data + length) == 0) {
            length--;
        }
        text_truncate(&text, length);
        text_add(&text, "...");
    }
    return text_release(&text);
}

static void add_saving(Target *target, const Saving *part, const Findings *findings) {
    const Tally *tally = &part->finding->site->tally;
    double share = findings_program_share(findings, tally, part->ns);
    double seconds = isnan(share) ? part->ns / 1e9 : share * findings->program.seconds;
    target->seconds += seconds;
    target->cache.seconds +=
        seconds * cache_share(part->finding, part->kind, part->ns, &target->cache);
    target->program_share += share;
    target->savings += part->savings;
    target->sites = with_room(target->sites, target->site_count, sizeof(Finding *));
    target->sites[target->site_count++] = part->finding;
}

static Target new_target(const Edits *edits, Edit edit, const Saving *first) {
    KindId kind = first->kind;
    if (KINDS[kind].is_cause) {
        return (Target){.edit = edit, .text = text_of(edits->sources, edit.frame), .kind = kind};
    }
    bool repeats_in_part = kind_is_repeat(kind) && !edit.repeats_whole;
    char *text = text_of(edits->sources, edit.frame);
    const LibrarySwitch *option = library_switch(&first->finding->site->stack, text, kind);
    return (Target){.edit = edit,
                    .text = text,
                    .repeating_part = repeats_in_part ? repeating_part(edits, &edit) : NULL,
                    .library_switch = option ? option : library_switch(edit.stack, text, kind),
                    .kind = kind};
}

static Condition condition_of(const Target *target) {
    const Kind *kind = &KINDS[target->kind];
    if (target->place && !target->place->function[0]) {
        return CONDITION_LIKELY;
    }
    if (kind->sureness == SURE_SAMPLED) {
        return CONDITION_OF_SAMPLE;
    }
    bool is_cached = target->cache.seconds > LEAST_CACHED * target->seconds;
    if (target_is_librarys(target) && !is_cached) {
        return CONDITION_LIBRARY;
    }
    if (target->missing_package && !(is_cached && serving_command(target))) {
        return CONDITION_PACKAGE;
    }
    return kind->sureness == SURE_CONDITIONAL ? CONDITION_OF_KIND : CONDITION_NONE;
}

static uint64_t target_key(const Frame *line, KindId group) {
    return nonzero(mix(line ? line_key_of(line) : 0, group));
}

/* A solve that factors its matrix again also estimates its condition again. */
static Target *solve_behind(const Map *places, const Edits *edits, const Saving *part) {
    const Site *site = part->finding->site;
    const MapEntry *solve =
        traits_of(site->routine)->estimates && !KINDS[part->kind].is_cause
            ? map_find(places, target_key(line_of(edits, site).frame, KIND_SAME_MATRIX))
            : NULL;
    return solve ? solve->pointer : NULL;
}

static Edit edit_of(const Edits *edits, const Saving *part) {
    if (KINDS[part->kind].is_of_run) {
        return (Edit){0};
    }
    return edit_for(edits, part->finding->site,
                    KINDS[part->kind].is_cause ? part->kind : part->finding->kind);
}

/* Only a loop of the user's own can be batched. */
static bool can_be_followed(const Saving *part, Edit edit) {
    return part->kind != KIND_SMALL_CALLS || (edit.reach == REACH_DIRECT && edit.runs_again);
}

static void gather(Findings *findings, const Edits *edits, Savings savings) {
    Map places = {0};
    for (size_t i = 0; i < savings.count; i++) {
        const Saving *part = &savings.items[i];
        Edit edit = edit_of(edits, part);
        KindId group = KINDS[part->kind].edit ? KINDS[part->kind].edit : part->kind;
        Target *target = solve_behind(&places, edits, part);
        if (!target && can_be_followed(part, edit)) {
            MapEntry *place = map_entry(&places, target_key(edit.frame, group));
            if (!place->pointer) {
                place->pointer = &findings->targets[findings->target_count++];
                *(Target *)place->pointer = new_target(edits, edit, part);
            }
            target = place->pointer;
        }
        if (target) {
            add_saving(target, part, findings);
        }
    }
    map_free(&places);
    for (size_t i = 0; i < findings->target_count; i++) {
        Target *target = &findings->targets[i];
        const Finding *first = target->sites[0];
        target->has_other_paths =
            !KINDS[target->kind].is_cause &&
            findings->hot_lines[first->hot_line].calls > tally_working_calls(&first->site->tally);
        target->missing_package = missing_package(target, findings);
    }
}

/* What lies between small calls has been claimed already. */
static double unclaimed_rest(const Findings *findings) {
    double rest = 1 - findings->program.seen_share;
    for (size_t i = 0; i < findings->target_count; i++) {
        const Target *target = &findings->targets[i];
        rest -= target->kind == KIND_SMALL_CALLS ? target->program_share : 0;
    }
    return fmax(0, rest);
}

static void gather_slow_paths(Findings *findings) {
    Target *by_kind[KIND_COUNT] = {0};
    double rest = unclaimed_rest(findings);
    for (size_t i = 0; i < findings->elsewhere_count; i++) {
        SlowPath path = slow_path_at(&findings->elsewhere[i], findings);
        if (!path.kind) {
            continue;
        }
        if (!by_kind[path.kind]) {
            by_kind[path.kind] = &findings->targets[findings->target_count++];
            *by_kind[path.kind] = (Target){
                .text = copy_string(""), .kind = path.kind, .place = &findings->elsewhere[i]};
        }
        Target *target = by_kind[path.kind];
        double saved = fmin(path.saved, rest);
        rest -= saved;
        target->spent_share += path.spent;
        target->program_share += saved;
        target->seconds += saved * findings->program.seconds;
    }
}

static void settle_targets(Findings *findings) {
    size_t kept = 0;
    for (size_t i = 0; i < findings->target_count; i++) {
        Target target = findings->targets[i];
        target.surroundings = &findings->mining->surroundings;
        target.condition = condition_of(&target);
        if (KINDS[target.kind].is_cause &&
            (target.program_share < LEAST_CAUSE_SHARE || target.seconds < LEAST_CAUSE_SECONDS)) {
            target_free(&target);
        } else {
            findings->targets[kept++] = target;
        }
    }
    findings->target_count = kept;
    qsort(findings->targets, kept, sizeof(Target), by_seconds);
}

static void add_share(double *sum, double share) {
    *sum = fmin(MOST_SAVED, *sum + share);
}

void rank_targets(Findings *findings, const Edits *edits) {
    Program *program = &findings->program;
    Savings savings = list_savings(findings);
    findings->targets = allocate(savings.count + KIND_COUNT, sizeof(Target));
    gather(findings, edits, savings);
    free(savings.items);
    if (can_model(findings->mining)) {
        gather_slow_paths(findings);
    }
    settle_targets(findings);
    for (size_t i = 0; i < findings->target_count && !isnan(program->seconds); i++) {
        const Target *target = &findings->targets[i];
        double sure = target->condition ? 0 : target->program_share;
        add_share(&program->saved_share, KINDS[target->kind].is_cause ? 0 : sure);
        add_share(&program->sure_share, sure);
        add_share(&program->possible_share, target->program_share);
    }
}
