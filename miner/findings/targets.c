#include "miner/findings/targets.h"

#include "core/base/mix.h"
#include "miner/findings/cache_gain.h"
#include "miner/findings/packages.h"
#include "miner/findings/switches.h"

#include <stdlib.h>

/* Of a library's waste, what the cache must get for it to count as saved. */
static const double LEAST_CACHED = 0.5;
static const double LEAST_ACROSS = 0.05; /* of a site's FLOPs */
/* Call times are partly estimates, and no program is all waste. */
static const double MOST_SAVED = 0.999;
enum { LONGEST_TEXT = 200 };

/* What one site gives to a target. */
typedef struct {
    const Finding *finding;
    KindId kind;
    double ns;
    double savings;
} Saving;

typedef struct {
    Saving *items;
    size_t count;
} Savings;

static void savings_add(Savings *savings, Saving saving) {
    savings->items = with_room(savings->items, savings->count, sizeof saving);
    savings->items[savings->count++] = saving;
}

/* No nanosecond of the site goes to two of them. */
static void list_savings(const Finding *finding, Savings *savings) {
    const Tally *tally = &finding->site->tally;
    bool reuses = finding->exact && finding->verdict != VERDICT_REWRITE;
    double reuse_ns = reuses ? fmin(tally_needless_ns(tally), (double)tally->ns) : 0;
    double left_ns = (double)tally->ns - reuse_ns;
    double reuse_savings = finding->savings;
    for (KindId kind = 0; kind < KIND_COUNT; kind++) {
        if (KINDS[kind].is_rewrite && finding->wastes[kind].share > 0) {
            Saving saving = {finding, kind, fmin(finding->wastes[kind].ns, left_ns),
                             waste_savings(finding, kind)};
            savings_add(savings, saving);
            left_ns -= saving.ns;
            reuse_savings -= saving.savings;
        }
    }
    if (reuses) {
        savings_add(savings, (Saving){finding, finding->kind, reuse_ns, reuse_savings});
    }
    double across_ns = fmin(tally->across.ns, left_ns);
    if (across_ns > 0 && tally->across.flops > LEAST_ACROSS * (double)tally->flops) {
        savings_add(savings, (Saving){finding, KIND_ACROSS, across_ns, 0});
    }
}

/* By FLOPs first, so that a target's kind and advice do not change with the clock. */
static int by_saving(const void *left, const void *right) {
    const Saving *a = left;
    const Saving *b = right;
    int order = FALLING(a->savings, b->savings);
    order = order ? order : RISING(a->finding, b->finding);
    return order ? order : (int)a->kind - (int)b->kind;
}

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
    return order ? order : RISING(a->sites[0], b->sites[0]);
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
    if (kind->sureness == SURE_SAMPLED) {
        return CONDITION_OF_SAMPLE;
    }
    bool is_cached = target->cache.seconds > LEAST_CACHED * target->seconds;
    if (target_is_librarys(target) && !is_cached) {
        return CONDITION_LIBRARY;
    }
    if (target->missing_package && !is_cached) {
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
        traits_of(site->routine)->estimates
            ? map_find(places, target_key(line_of(edits, site).frame, KIND_SAME_MATRIX))
            : NULL;
    return solve ? solve->pointer : NULL;
}

static void gather(Findings *findings, const Edits *edits, const Saving *parts, size_t count) {
    Map places = {0};
    findings->targets = allocate(count, sizeof(Target));
    for (size_t i = 0; i < count; i++) {
        const Saving *part = &parts[i];
        Edit edit = edit_for(edits, part->finding);
        KindId group = KINDS[part->kind].edit ? KINDS[part->kind].edit : part->kind;
        Target *solve = solve_behind(&places, edits, part);
        if (solve) {
            add_saving(solve, part, findings);
            continue;
        }
        MapEntry *place = map_entry(&places, target_key(edit.frame, group));
        if (!place->pointer) {
            place->pointer = &findings->targets[findings->target_count++];
            *(Target *)place->pointer = new_target(edits, edit, part);
        }
        add_saving(place->pointer, part, findings);
    }
    map_free(&places);
    for (size_t i = 0; i < findings->target_count; i++) {
        Target *target = &findings->targets[i];
        const Finding *first = target->sites[0];
        target->has_other_paths =
            findings->hot_lines[first->hot_line].calls > tally_working_calls(&first->site->tally);
        target->missing_package = missing_package(target, findings);
        target->condition = condition_of(target);
    }
}

void rank_targets(Findings *findings, const Edits *edits) {
    Program *program = &findings->program;
    Savings savings = {0};
    for (size_t i = 0; i < findings->site_count; i++) {
        list_savings(&findings->sites[i], &savings);
    }
    if (savings.count > 0) {
        qsort(savings.items, savings.count, sizeof(Saving), by_saving);
    }
    gather(findings, edits, savings.items, savings.count);
    free(savings.items);
    qsort(findings->targets, findings->target_count, sizeof(Target), by_seconds);
    if (isnan(program->seconds)) {
        return;
    }
    for (size_t i = 0; i < findings->site_count; i++) {
        const Tally *tally = &findings->sites[i].site->tally;
        program->seen_share = fmin(
            1, program->seen_share + findings_program_share(findings, tally, (double)tally->ns));
    }
    for (size_t i = 0; i < findings->target_count && !findings->targets[i].condition; i++) {
        program->saved_share =
            fmin(MOST_SAVED, program->saved_share + findings->targets[i].program_share);
    }
}
