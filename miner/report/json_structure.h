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

json_t *shape_json(const HotShape *hot);

/* Adds a sentence where shapes_json leaves some out unasked. */
void add_shapes_note(Text *note, const Findings *findings, const ReportOptions *options);

#endif
