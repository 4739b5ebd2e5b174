/* The sketches of a mining that kept them, in the tidy layout. Unlike a report it has two files. */
#ifndef OPSCOPE_MINER_REPORT_TIDY_EXPORT_H
#define OPSCOPE_MINER_REPORT_TIDY_EXPORT_H

#include "miner/report/report.h"

Renderer render_tidy, render_tidy_sites;

/* Sentences on what mining the export will miss; none for both files of a trace with every call
 * sketched whole. */
StringSet tidy_caveats(const Findings *findings, const ReportOptions *options, bool has_sites_file);

#endif
