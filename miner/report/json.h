/* The findings as a JSON document, and the helpers that keep such documents valid. */
#ifndef OPSCOPE_MINER_REPORT_JSON_H
#define OPSCOPE_MINER_REPORT_JSON_H

#include "miner/report/report.h"

#include <jansson.h>

/* All return a new reference, and never NULL. */
json_t *findings_json(const Findings *findings, const ReportOptions *options);
json_t *operands_json(const Finding *finding);
json_t *structure_json(const Findings *findings, const ReportOptions *options);
json_t *shapes_json(const Findings *findings, const ReportOptions *options);
json_t *motifs_json(const Findings *findings, const ReportOptions *options);
json_t *json_text_or_null(const char *string); /* null for an empty one */
json_t *json_text(const char *string);         /* bytes that are not UTF-8 become escapes */
json_t *json_figure(double value);             /* null for NaN and infinities */
json_t *json_count(uint64_t count);
json_t *json_texts(const StringSet *strings);

/* These take the value's reference over. */
void json_put(json_t *object, const char *key, json_t *value);
void json_push(json_t *array, json_t *value);
void json_print(json_t *document, FILE *out);

#endif
