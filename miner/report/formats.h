/* The table of output formats. */
#ifndef OPSCOPE_MINER_REPORT_FORMATS_H
#define OPSCOPE_MINER_REPORT_FORMATS_H

#include "miner/report/report.h"

/* The renderer for a name given to --format, or NULL. */
Renderer *find_renderer(const char *format);

#endif
