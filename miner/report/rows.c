#include "miner/report/rows.h"

#include "miner/report/json_structure.h"

#include <stdlib.h>

const char *row_text(const json_t *row, const char *key) {
    const char *text = json_string_value(json_object_get(row, key));
    return text ? text : "";
}

double row_number(const json_t *row, const char *key) {
    return json_number_value(json_object_get(row, key));
}

static json_t *reuse_rows(const Findings *findings, const ReportOptions *options) {
    json_t *document = findings_json(findings, options);
    json_t *rows = json_incref(json_object_get(document, "sites"));
    json_decref(document);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        bool exact = json_is_true(json_object_get(row, "exact"));
        double savings = row_number(row, "savings");
        json_put(row, "exact_savings", json_figure(exact ? savings : 0));
        json_put(row, "approximate_savings", json_figure(exact ? 0 : savings));
    }
    return rows;
}

static json_t *structure_rows(const Findings *findings, const ReportOptions *options) {
    json_t *rows = structure_json(findings, options);
    size_t next_row = 0;
    for (size_t i = 0; i < findings->structure_target_count; i++) {
        const StructureTarget *target = &findings->structure_targets[i];
        if (report_picks(options, target->finding)) {
            json_t *row = json_array_get(rows, next_row++);
            json_t *operands = operands_json(target->finding);
            json_object_update_missing(row, json_object_get(operands, role_name(target->role)));
            json_put(row, "cost_share", json_figure(target->finding->cost_share));
            json_decref(operands);
        }
    }
    return rows;
}

/* There can be millions, so those past the last that is shown are null. */
static json_t *shape_rows(const Findings *findings, const ReportOptions *options) {
    HotShapes shapes = hot_shapes(findings, options->site);
    json_t *rows = json_array();
    for (size_t i = 0; i < shapes.count; i++) {
        json_push(rows, i < options->top ? shape_json(&shapes.items[i]) : json_null());
    }
    free(shapes.items);
    return rows;
}

json_t *topic_rows(const Findings *findings, const ReportOptions *options, size_t shown) {
    static json_t *(*const makers[])(const Findings *, const ReportOptions *) = {
        [TOPIC_REUSE] = reuse_rows,  [TOPIC_STRUCTURE] = structure_rows,
        [TOPIC_SHAPES] = shape_rows, [TOPIC_MOTIFS] = motifs_json,
        [TOPIC_ALL] = reuse_rows,
    };
    return makers[options->topic](
        findings,
        &(ReportOptions){.site = options->site, .top = options->topic == TOPIC_SHAPES ? shown : 0});
}
