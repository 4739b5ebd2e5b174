/* Each topic as a ranked list of flat JSON objects, for the formats that are tables. */
#ifndef OPSCOPE_MINER_REPORT_ROWS_H
#define OPSCOPE_MINER_REPORT_ROWS_H

#include "miner/report/json.h"

/* A new reference to every row of `options->topic` that `options->site` picks, with the keys of
 * the JSON report; a shape past the first `shown` is null. TOPIC_ALL gives the rows of TOPIC_REUSE.
 *
 * A reuse row is a site, plus `exact_savings` and `approximate_savings`. A structure row is an
 * entry of that ranking, plus its operand's signals and its site's `cost_share`. */
json_t *topic_rows(const Findings *findings, const ReportOptions *options, size_t shown);

/* Empty, and 0, for null or a missing key. */
const char *row_text(const json_t *row, const char *key);
double row_number(const json_t *row, const char *key);

#endif
