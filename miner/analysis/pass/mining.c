#include "miner/analysis/pass/mining.h"

#include "core/base/mix.h"
#include "miner/analysis/pass/reuse.h"

#include <stdlib.h>

static void move_source(Frame *frame, const StringSet *moves) {
    for (size_t i = 0; moves && i < moves->count; i++) {
        const char *move = moves->items[i];
        size_t length = strcspn(move, "=");
        if (strncmp(frame->file, move, length) == 0 &&
            (move[length - 1] == '/' || strchr("/", frame->file[length]))) {
            char *file = format_string("%s%s", move + length + 1, frame->file + length);
            free(frame->file);
            frame->file = file;
            return;
        }
    }
}

Site *mining_site(Mining *mining, Stack *stack, Routine routine, const char *label) {
    if (mining->options.late_names) {
        late_names_apply(mining->options.late_names, stack);
    }
    for (size_t i = 0; i < stack->count; i++) {
        move_source(&stack->frames[i], mining->options.moved_sources);
    }
    stack_fold_recursion(stack);
    if (mining->options.depth > 0) {
        stack_truncate(stack, mining->options.depth);
    }
    uint64_t key = site_key(stack, routine, label);
    MapEntry *known = map_entry(&mining->sites_by_key, key);
    if (known->pointer) {
        stack_free(stack);
        return known->pointer;
    }
    Site *site = allocate(1, sizeof *site);
    site->stack = *stack;
    site->routine = routine;
    site->label = copy_string(label);
    site->key = key;
    *stack = (Stack){0};
    mining->sites = with_room(mining->sites, mining->site_count, sizeof(Site *));
    mining->sites[mining->site_count++] = site;
    known->pointer = site;
    return site;
}

/* A decomposition writes about twice what it reads. */
static double operand_bytes_of(Routine routine, Shape shape) {
    double lhs = (double)shape.m * (double)shape.k;
    double sides = ((double)shape.k + (double)shape.m) * (double)shape.n;
    return (lhs * (is_product(routine) ? 1 : 3) + sides) * (double)element_size(routine.precision);
}

static void add_to_totals(Stream *stream, const CountRecord *calls) {
    Site *site = stream->site;
    site->tally.calls += calls->calls;
    site->tally.flops += calls->flops;
    site->tally.ns += calls->ns;
    if (calls->flops == 0) {
        site->tally.idle_calls += calls->calls;
        return;
    }
    site->tally.operand_bytes +=
        (double)calls->calls * operand_bytes_of(site->routine, calls->shape);
    site->tally.first_calls += stream->calls == 0 && calls->calls > 0;
    stream->calls += calls->calls;
    shape_counts_add(&site->shapes, calls);
}

void mining_add_call(Mining *mining, Stream *stream, const CallRecord *call) {
    reuse_add_call(stream, call, &mining->across, mining->options.tolerance);
    CountRecord count = count_of_call(call);
    add_to_totals(stream, &count);
    patterns_add(&stream->site->patterns, call, (double)stream->site->tally.ns);
    faster_shares_add(&stream->site->faster, call);
    stream->site->tally.fingerprinted_calls++;
    stream->site->tally.fingerprinted_flops += call->flops;
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        stream->site->tally.transposed_calls[role] += call->is_transposed[role];
    }
    mining->inexact |= call->inexact;
    /* Without hashes, an operand's versions come from its sketches. */
    if (!call->inexact) {
        Versions *versions = stream->site->versions;
        versions_add(&versions[ROLE_LHS], call->factors->digests[ROLE_LHS]);
        versions_add(&versions[ROLE_RHS], call->factors->digests[ROLE_RHS]);
        versions_add(&versions[ROLE_OUT], call->product);
    }
    if (mining->options.find_motifs && !is_only_drawn(call)) {
        recent_calls_add(&stream->process->recent, &mining->motifs, stream->site,
                         stream->site->routine, call);
    }
}

/* Other threads' rows may lie between the parts of a sketch. */
static Sketch *kept_start_of(const Mining *mining, const SketchRecord *part) {
    for (size_t i = mining->sketch_count; i-- > 0;) {
        SketchRecord *kept = &mining->sketches[i].record;
        if (kept->process == part->process && kept->thread == part->thread) {
            return kept->sequence == part->sequence && kept->role == part->role ? &kept->sketch
                                                                                : NULL;
        }
    }
    return NULL;
}

static void extend_long_series(Sketch *sketch, const Sketch *part) {
    for (SeriesKind kind = SERIES_CHAN_MAXABS; kind < SERIES_COUNT; kind++) {
        Series *series = &sketch->series[kind];
        Series more = part->series[kind];
        if (more.count > 0) {
            series->values =
                checked(reallocarray(series->values, series->count + more.count, sizeof(double)));
            memcpy(series->values + series->count, more.values, more.count * sizeof(double));
            series->count += more.count;
        }
    }
}

void mining_add_sketch(Mining *mining, Site *site, SketchRecord *record) {
    Sketch *start = record->sketch.continues ? kept_start_of(mining, record) : NULL;
    if (start) {
        extend_long_series(start, &record->sketch);
    } else if (!record->sketch.continues) {
        structure_add(&site->structure[record->role], record);
    }
    if (!mining->options.keep_sketches || record->sketch.continues) {
        sketch_free(&record->sketch);
        return;
    }
    mining->sketches = with_room(mining->sketches, mining->sketch_count, sizeof(KeptSketch));
    mining->sketches[mining->sketch_count++] = (KeptSketch){site, *record};
    record->sketch = sketch_empty();
}

void mining_add_count(Stream *stream, const CountRecord *calls) {
    estimate_count(&stream->site->estimator, calls);
    add_to_totals(stream, calls);
}

void mining_add_timed(Site *site, const CountRecord *calls, Walk walk) {
    site->tally.calls += calls->calls;
    site->tally.ns += calls->ns;
    shape_counts_add(&site->shapes, calls);
    WalkTally *alike = &site->walks[walk];
    alike->calls += (double)calls->calls;
    alike->elements += (double)calls->calls * (double)calls->shape.m;
    alike->ns += (double)calls->ns;
}

void mining_add_interlude(Mining *mining, const Site *after, Site *before, const Interlude *time) {
    uint64_t key = nonzero(mix(after ? after->key : 0, before ? before->key : 1));
    SiteInterlude *sum = map_item(&mining->interludes, key, sizeof *sum);
    *sum = (SiteInterlude){after, before, sum->ns + (double)time->ns};
    if (before) {
        before->brief.ns += (double)time->brief_ns;
        before->brief.calls += (double)time->brief_calls;
    }
}

void mining_forget_timed(Mining *mining) {
    for (size_t i = 0; i < mining->site_count; i++) {
        if (is_timed_only(mining->sites[i]->routine)) {
            mining->sites[i]->tally = (Tally){0};
        }
    }
}

void mining_finish(Mining *mining) {
    surroundings_finish(&mining->surroundings);
    mining->elapsed.is_unknown |= !mining_has_times(mining);
    elapsed_finish(&mining->elapsed);
    for (size_t i = 0; i < mining->site_count; i++) {
        reuse_finish(mining->sites[i]);
        shape_counts_sort(&mining->sites[i]->shapes);
    }
}

void mining_free(Mining *mining) {
    for (size_t i = 0; i < mining->site_count; i++) {
        Site *site = mining->sites[i];
        stack_free(&site->stack);
        free(site->label);
        estimate_free(&site->estimator);
        cache_curve_free(&site->cache);
        shape_counts_free(&site->shapes);
        for (Role role = 0; role < ROLE_COUNT; role++) {
            versions_free(&site->versions[role]);
        }
    }
    for (size_t i = 0; i < mining->sketch_count; i++) {
        sketch_free(&mining->sketches[i].record.sketch);
    }
    free(mining->sketches);
    roster_free(&mining->roster);
    across_free(&mining->across);
    elapsed_free(&mining->elapsed);
    surroundings_free(&mining->surroundings);
    profile_free(&mining->profile);
    map_free_with_pointers(&mining->interludes);
    motifs_free(&mining->motifs);
    map_free_with_pointers(&mining->sites_by_key);
    free(mining->sites);
    string_set_free(&mining->inputs);
    string_set_free(&mining->programs);
    string_set_free(&mining->libraries);
    string_set_free(&mining->notes);
    string_set_free(&mining->gaps);
    *mining = (Mining){0};
}
