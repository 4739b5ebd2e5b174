/* The parts of the JSON document on operands, shapes and motifs. */
#ifndef OPSCOPE_MINER_REPORT_JSON_STRUCTURE_H
#define OPSCOPE_MINER_REPORT_JSON_STRUCTURE_H

#include "miner/base/json_values.h"
#include "miner/findings/hot_shapes.h"
#include "miner/report/report.h"

/* All return a new reference, and never NULL. */
json_t *operands_json(const Finding *finding);
json_t *structure_json(const Findings *findings, const ReportOptions *options);
json_t *shapes_json(const Findings *findings, const ReportOptions *options);
json_t *motifs_json(const Findings *findings, const ReportOptions *options);

/* One entry each. */
json_t *site_identity_json(const Finding *finding); /* its name, label and routine */
json_t *operand_json(const Finding *finding, Role role);
json_t *kernel_json(const StructureTarget *target);
json_t *shape_json(const HotShape *hot);

static inline bool has_room(const json_t *ranking, const ReportOptions *options) {
    return json_array_size(ranking) < top_or(options, SIZE_MAX);
}

/* Adds a sentence where shapes_json leaves some out unasked. */
void add_shapes_note(StringSet *notes, const Findings *findings, const ReportOptions *options);

#endif
