#include "miner/report/json.h"

#include "miner/advice/advice.h"
#include "miner/advice/report_notes.h"
#include "miner/analysis/flow/unread.h"
#include "miner/findings/cache_gain.h"
#include "miner/report/json_elsewhere.h"
#include "miner/report/json_structure.h"

#include <stdlib.h>

enum { SCHEMA = 1 };

static json_t *stack_json(const Stack *stack) {
    json_t *array = json_array();
    for (size_t i = 0; i < stack->count; i++) {
        const Frame *frame = &stack->frames[i];
        json_t *object = json_object();
        json_put(object, "function", json_text(frame->function));
        json_put(object, "file", json_text(frame->file));
        json_put(object, "line", json_count(frame->line));
        json_put(object, "module", json_text(frame->module));
        if (frame->offset > 0) {
            json_put(object, "offset", json_count(frame->offset));
        }
        json_push(array, object);
    }
    return array;
}

static json_t *curve_json(const Site *site) {
    json_t *array = json_array();
    for (size_t i = 0; i < site->cache.count; i++) {
        const CachePoint *point = &site->cache.points[i];
        json_t *object = json_object();
        json_put(object, "bytes", json_count(point->size.bytes));
        json_put(object, "results", json_count(point->size.results));
        json_put(object, "hits", json_count(point->hits));
        json_put(object, "hit_rate",
                 json_figure((double)point->hits / (double)site->tally.fingerprinted_calls));
        json_push(array, object);
    }
    return array;
}

static json_t *timeline_json(const Timeline *timeline) {
    json_t *shares = json_array();
    for (size_t i = 0; i < timeline->count; i++) {
        const TimelineStep *step = &timeline->steps[i];
        json_push(shares, json_figure(step->flops > 0 ? step->reusable_flops / step->flops : NAN));
    }
    json_t *object = json_object();
    json_put(object, "calls_per_step", json_count((uint64_t)1 << timeline->shift));
    json_put(object, "reusable", shares);
    return object;
}

static json_t *reusable_flops_json(const Tally *tally) {
    const DeltaTally *deltas = tally->deltas;
    json_t *object = json_object();
    json_put(object, "repeats", json_figure(tally->repeat_flops));
    json_put(object, "rows", json_figure(deltas[DELTA_ROWS].flops));
    json_put(object, "columns", json_figure(deltas[DELTA_COLUMNS].flops));
    json_put(object, "slices",
             json_figure(deltas[DELTA_LHS_SLICES].flops + deltas[DELTA_RHS_SLICES].flops));
    return object;
}

static json_t *waste_json(const Finding *finding) {
    json_t *array = json_array();
    for (KindId kind = 0; kind < KIND_COUNT; kind++) {
        const Waste *waste = &finding->wastes[kind];
        if (waste->share > 0) {
            json_t *object = json_object();
            json_put(object, "kind", json_text(KINDS[kind].name));
            json_put(object, "share", json_figure(waste->share));
            json_put(object, "seconds", json_figure(finding->seconds > 0 ? waste->ns / 1e9 : NAN));
            json_push(array, object);
        }
    }
    return array;
}

json_t *site_json(const Finding *finding) {
    const Site *site = finding->site;
    Advice advice = advise_site(finding);
    json_t *object = site_identity_json(finding);
    json_put(object, "stack", stack_json(&site->stack));
    json_put(object, "timed_only", json_boolean(is_timed_only(site->routine)));
    json_put(object, "calls", json_count(site->tally.calls));
    json_put(object, "idle_calls", json_count(site->tally.idle_calls));
    json_put(object, "served", json_count(site->tally.served));
    json_put(object, "flops", json_count(site->tally.flops));
    json_put(object, "seconds", json_figure(finding->seconds));
    json_put(object, "cost_share", json_figure(finding->cost_share));
    json_put(object, "coverage", json_figure(finding->coverage));
    json_put(object, "estimated", json_boolean(finding->estimated));
    json_put(object, "witnessed", json_boolean(finding->witnessed));
    json_put(object, "repeats", json_count(finding->repeats));
    json_put(object, "recur", json_figure(finding->recur));
    json_put(object, "drift", json_figure(finding->drift));
    json_put(object, "reusable", json_figure(finding->reusable));
    json_put(object, "reusable_low", json_figure(finding->reusable_low));
    json_put(object, "reusable_high", json_figure(finding->reusable_high));
    json_put(object, "repeats_across_processes", json_count(finding->repeats_across_processes));
    json_put(object, "reusable_flops", reusable_flops_json(&site->tally));
    json_put(object, "waste", waste_json(finding));
    json_put(object, "verdict", json_text(verdict_name(finding->verdict)));
    json_put(object, "exact", json_boolean(finding->exact));
    json_put(object, "savings", json_figure(finding->savings));
    json_put(object, "seconds_saved", json_figure(finding->seconds_saved));
    json_put(object, "pattern", json_text(KINDS[finding->kind].name));
    json_put(object, "evidence", json_text_or_null(text_string(&advice.evidence)));
    json_put(object, "advice", json_text_or_null(text_string(&advice.remedy)));
    json_put(object, "warning", json_text_or_null(text_string(&advice.warning)));
    json_put(object, "computed_at",
             json_text_or_null(finding->source ? finding->source->name : ""));
    json_put(object, "cache_bytes", json_count(site->tally.cache_bytes));
    json_put(object, "cache_results", json_count(site->tally.cache_results));
    json_put(object, "cache_curve", curve_json(site));
    json_put(object, "timeline", timeline_json(&site->timeline));
    json_put(object, "operands", operands_json(finding));
    advice_free(&advice);
    return object;
}

static json_t *edit_json(const Target *target) {
    json_t *object = place_json(target->edit.frame);
    json_put(object, "text", json_text_or_null(target->text));
    return object;
}

static json_t *target_json(const Target *target, const Findings *findings, const Map *places) {
    json_t *sites = json_array();
    for (size_t i = 0; i < target->site_count; i++) {
        const MapEntry *place = map_find(places, (uintptr_t)target->sites[i]);
        if (place) {
            json_push(sites, json_count(place->number - 1));
        }
    }
    json_t *object = json_object();
    json_put(object, "edit", edit_json(target));
    json_put(object, "kind", json_text(KINDS[target->kind].name));
    json_put(object, "confidence",
             json_figure(target->condition == CONDITION_OF_SAMPLE ? UNREAD_CONFIDENCE : NAN));
    json_put(object, "seconds",
             json_figure(findings->seconds > 0 || target->place ? target->seconds : NAN));
    json_put(object, "program_share", json_figure(target->program_share));
    char *advice = advise_target(target);
    json_put(object, "advice", json_text(advice));
    free(advice);
    char *condition = condition_sentence(target);
    json_put(object, "condition", json_text_or_null(condition));
    free(condition);
    static const char *const changes[] = {"nothing", "rounding", "equivalent", "values"};
    json_put(object, "changes", json_text(changes[target_changes(target)]));
    char *command =
        serving_command(target) ? format_string("opscope-%s", serving_command(target)) : NULL;
    json_put(object, "cache_command", command ? json_text(command) : json_null());
    json_put(object, "cache_seconds",
             json_figure(findings->seconds > 0 ? (command ? target->cache.seconds : 0) : NAN));
    free(command);
    json_put(object, "sites", sites);
    return object;
}

/* `places` leads from each Finding's address to its index in the document's `sites`, plus 1. */
static json_t *targets_json(const Findings *findings, const ReportOptions *options,
                            const Map *places) {
    json_t *array = json_array();
    for (size_t i = 0; i < findings->target_count && has_room(array, options); i++) {
        const Target *target = &findings->targets[i];
        if (any_finding_matches(target->sites, target->site_count, options->site)) {
            json_push(array, target_json(target, findings, places));
        }
    }
    return array;
}

static json_t *failures_json(const Roster *roster) {
    json_t *array = json_array();
    for (size_t i = 0; i < roster->failure_count; i++) {
        const Failure *failure = &roster->failures[i];
        ExitStatus exit = failure->exit;
        json_t *object = json_object();
        json_put(object, "status", exit.status ? json_count(exit.status) : json_null());
        json_put(object, "signal", exit.signal ? json_count(exit.signal) : json_null());
        json_put(object, "runs", json_count(failure->runs));
        json_put(object, "ranks", json_texts(&failure->ranks));
        json_push(array, object);
    }
    return array;
}

static json_t *notes_json(const Findings *findings, const ReportOptions *options) {
    StringSet notes = report_notes(findings, true);
    add_shapes_note(&notes, findings, options);
    json_t *array = json_texts(&notes);
    string_set_free(&notes);
    return array;
}

static json_t *run_speedups_json(const Findings *findings) {
    static const char *const KEYS[LEVEL_COUNT] = {"same_bits", "rounding", "equivalent"};
    RunGain gain = program_run_gain(findings);
    json_t *object = json_object();
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        json_put(object, KEYS[level],
                 json_figure(findings->coverage > 0 ? 1 / (1 - gain.shares[level]) : NAN));
    }
    return object;
}

json_t *findings_json(const Findings *findings, const ReportOptions *options) {
    json_t *sites = json_array();
    Map places = {0};
    for (size_t i = 0; i < findings->site_count && has_room(sites, options); i++) {
        if (report_picks(options, &findings->sites[i])) {
            const Tally *tally = &findings->sites[i].site->tally;
            json_t *site = site_json(&findings->sites[i]);
            json_put(site, "program_share",
                     json_figure(findings_program_share(findings, tally, (double)tally->ns)));
            json_push(sites, site);
            map_entry(&places, (uintptr_t)&findings->sites[i])->number = json_array_size(sites);
        }
    }
    const Mining *mining = findings->mining;
    json_t *document = json_object();
    json_put(document, "schema", json_count(SCHEMA));
    json_put(document, "complete", json_boolean(findings->complete));
    json_put(document, "failures", failures_json(&mining->roster));
    json_put(document, "calls", json_count(findings->calls));
    json_put(document, "flops", json_count(findings->flops));
    json_put(document, "seconds", json_figure(findings->seconds));
    json_put(document, "by", json_text(mining->options.cost == COST_TIME ? "time" : "flops"));
    json_put(document, "coverage", json_figure(findings->coverage));
    json_put(document, "estimated", json_boolean(findings->estimated));
    json_put(document, "exact_savings", json_figure(findings->exact_savings));
    json_put(document, "approximate_savings", json_figure(findings->approximate_savings));
    json_put(document, "seconds_saved", json_figure(findings->seconds_saved));
    json_put(document, "program_seconds", json_figure(findings->program.seconds));
    json_put(document, "seen_share", json_figure(findings->program.seen_share));
    double speedup = findings->coverage > 0 ? 1 / (1 - findings->program.saved_share) : NAN;
    json_put(document, "predicted_speedup", json_figure(speedup));
    bool is_known = findings->coverage > 0 || findings->target_count > 0;
    json_put(document, "possible_speedup",
             json_figure(is_known ? 1 / (1 - findings->program.possible_share) : NAN));
    json_put(document, "run_speedups", run_speedups_json(findings));
    json_put(document, "processes", json_count(mining->processes));
    json_put(document, "programs", json_texts(&mining->programs));
    json_put(document, "libraries", json_texts(&mining->libraries));
    json_put(document, "notes", notes_json(findings, options));
    json_put(document, "targets", targets_json(findings, options, &places));
    json_put(document, "elsewhere", elsewhere_json(findings, options));
    json_put(document, "between", stretches_json(findings, options));
    json_put(document, "sites", sites);
    json_put(document, "structure", structure_json(findings, options));
    json_put(document, "ridge", json_figure(mining->options.ridge));
    json_put(document, "shapes", shapes_json(findings, options));
    json_put(document, "motifs", motifs_json(findings, options));
    map_free(&places);
    return document;
}

void render_json(const Findings *findings, const ReportOptions *options, FILE *out) {
    json_print(findings_json(findings, options), out);
}
