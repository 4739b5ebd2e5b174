/* The JSON of the time outside recorded calls. Each is null where the input cannot tell. */
#ifndef OPSCOPE_MINER_REPORT_JSON_ELSEWHERE_H
#define OPSCOPE_MINER_REPORT_JSON_ELSEWHERE_H

#include "miner/base/json_values.h"
#include "miner/report/report.h"

json_t *elsewhere_json(const Findings *findings, const ReportOptions *options);
json_t *stretches_json(const Findings *findings, const ReportOptions *options);

/* Its function, file and line, which are empty for NULL. */
json_t *place_json(const Frame *frame);

#endif
