#include "miner/report/json_structure.h"

#include "miner/advice/exploits.h"
#include "miner/base/sentences.h"
#include "miner/findings/hot_shapes.h"
#include "miner/findings/rankings.h"

#include <stdlib.h>

json_t *site_identity_json(const Finding *finding) {
    json_t *object = json_object();
    json_put(object, "site", json_text(finding->name));
    json_put(object, "label", json_text(finding->site->label));
    json_put(object, "routine", json_text(routine_name(finding->site->routine)));
    return object;
}

static json_t *histogram_json(const Structure *structure) {
    if (isnan(structure->hist[0])) {
        return json_null();
    }
    json_t *shares = json_array();
    for (size_t i = 0; i < SKETCH_BINS; i++) {
        json_push(shares, json_figure(structure->hist[i]));
    }
    return shares;
}

json_t *operand_json(const Finding *finding, Role role) {
    const OperandFinding *operand = &finding->operands[role];
    const Structure *structure = &operand->structure;
    bool followed = operand->motion != MOTION_UNKNOWN;
    bool sketched = structure->sketches > 0;
    json_t *object = json_object();
    json_put(object, "stationary",
             followed ? json_boolean(operand->motion == MOTION_STATIONARY) : json_null());
    json_put(object, "versions", followed ? json_count(operand->versions) : json_null());
    json_put(object, "motion", json_text_or_null(motion_name(operand->motion)));
    json_put(object, "prepack", json_boolean(operand_wants_prepack(finding, role)));
    json_put(object, "sketches", json_count(structure->sketches));
    for (Signal signal = 0; signal < SIGNAL_COUNT; signal++) {
        json_put(object, signal_names[signal], json_figure(structure->signals[signal]));
    }
    json_put(object, "exploit", json_text_or_null(exploit_names[structure->exploit]));
    json_put(object, "strength", json_figure(sketched ? structure->strength : NAN));
    json_put(object, "nan", sketched ? json_count(structure->nans) : json_null());
    json_put(object, "inf", sketched ? json_count(structure->infinities) : json_null());
    json_put(object, "max_abs", json_figure(structure->max_abs));
    json_put(object, "hist", histogram_json(structure));
    return object;
}

json_t *operands_json(const Finding *finding) {
    json_t *object = json_object();
    for (Role role = 0; role < ROLE_COUNT; role++) {
        json_put(object, role_name(role), operand_json(finding, role));
    }
    return object;
}

json_t *kernel_json(const StructureTarget *target) {
    const Structure *structure = &target->finding->operands[target->role].structure;
    json_t *object = site_identity_json(target->finding);
    json_put(object, "operand", json_text(role_name(target->role)));
    json_put(object, "exploit", json_text(exploit_names[structure->exploit]));
    json_put(object, "strength", json_figure(structure->strength));
    json_put(object, "score", json_figure(target->score));
    json_put(object, "advice", json_text(exploit_advice(structure->exploit)));
    return object;
}

json_t *structure_json(const Findings *findings, const ReportOptions *options) {
    json_t *array = json_array();
    for (size_t i = 0; i < findings->structure_target_count && has_room(array, options); i++) {
        if (report_picks(options, findings->structure_targets[i].finding)) {
            json_push(array, kernel_json(&findings->structure_targets[i]));
        }
    }
    return array;
}

static void put_shape(json_t *object, Shape shape) {
    json_put(object, "m", json_count(shape.m));
    json_put(object, "k", json_count(shape.k));
    json_put(object, "n", json_count(shape.n));
}

json_t *shape_json(const HotShape *hot) {
    json_t *object = json_object();
    json_put(object, "routine", json_text(routine_name(hot->routine)));
    put_shape(object, hot->sum.shape);
    json_put(object, "calls", json_count(hot->sum.calls));
    json_put(object, "flops", json_count(hot->sum.flops));
    json_put(object, "seconds", json_figure(hot->seconds));
    json_put(object, "cost_share", json_figure(hot->cost_share));
    json_put(object, "gflops", json_figure(hot->gflops));
    json_put(object, "intensity", json_figure(hot->intensity));
    json_put(object, "bound", json_text(bound_name(hot)));
    json_put(object, "varying", json_text(SIDE_SETS[hot->sum.varying]));
    return object;
}

/* Each takes about 2 KB of memory on its way out. */
enum { MOST_LISTED_SHAPES = 10000 };

void add_shapes_note(StringSet *notes, const Findings *findings, const ReportOptions *options) {
    size_t at_sites = 0;
    for (size_t i = 0; i < findings->site_count; i++) {
        at_sites += findings->sites[i].site->shapes.count;
    }
    if (options->top > 0 || at_sites <= MOST_LISTED_SHAPES) {
        return;
    }
    HotShapes shapes = hot_shapes(findings, options->site);
    if (shapes.count > MOST_LISTED_SHAPES) {
        add_note(notes,
                 "Of %s shapes, the costliest %s are listed. --report shapes --format csv has "
                 "them all.",
                 show_count(shapes.count).text, show_count(MOST_LISTED_SHAPES).text);
    }
    free(shapes.items);
}

json_t *shapes_json(const Findings *findings, const ReportOptions *options) {
    HotShapes shapes = hot_shapes(findings, options->site);
    json_t *array = json_array();
    for (size_t i = 0; i < shapes.count && i < top_or(options, MOST_LISTED_SHAPES); i++) {
        json_push(array, shape_json(&shapes.items[i]));
    }
    free(shapes.items);
    return array;
}

static json_t *motif_json(const MotifFinding *found) {
    const Motif *motif = found->motif;
    json_t *object = json_object();
    json_put(object, "kind", json_text(motif_kind_name(motif->kind)));
    json_put(object, "length", json_count(motif->length));
    json_put(object, "count", json_count(found->count));
    json_put(object, "flops", json_count(found->flops));
    json_put(object, "seconds", json_figure(found->seconds));
    json_put(object, "cost_share", json_figure(found->cost_share));
    json_put(object, "estimated", json_boolean(motif->estimated));
    json_put(object, "description", json_text(found->description));
    json_t *sites = json_array();
    json_t *labels = json_array();
    for (size_t i = 0; i < motif->site_count; i++) {
        json_push(sites, json_text(found->sites[i]->name));
        json_push(labels, json_text(motif->sites[i]->label));
    }
    json_put(object, "sites", sites);
    json_put(object, "labels", labels);
    if (motif->kind == MOTIF_SHARED_OPERAND) {
        json_t *merged = json_object();
        put_shape(merged, motif->merged);
        json_put(object, "operand", json_text(role_name(motif->shared)));
        json_put(object, "merged", merged);
    }
    return object;
}

json_t *motifs_json(const Findings *findings, const ReportOptions *options) {
    json_t *array = json_array();
    for (size_t i = 0; i < findings->motif_count && has_room(array, options); i++) {
        const MotifFinding *found = &findings->motifs[i];
        if (any_finding_matches(found->sites, found->motif->site_count, options->site)) {
            json_push(array, motif_json(found));
        }
    }
    return array;
}
