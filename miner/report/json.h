/* The findings as a JSON document. */
#ifndef OPSCOPE_MINER_REPORT_JSON_H
#define OPSCOPE_MINER_REPORT_JSON_H

#include "miner/base/json_values.h"
#include "miner/report/report.h"

/* Both return a new reference, and never NULL. */
json_t *findings_json(const Findings *findings, const ReportOptions *options);
json_t *site_json(const Finding *finding);

#endif
