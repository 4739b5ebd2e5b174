/* The rows of a trace on what its program ran on, and on the time outside its calls. */
#ifndef OPSCOPE_MINER_FILES_TRACE_TIME_ROWS_H
#define OPSCOPE_MINER_FILES_TRACE_TIME_ROWS_H

#include "miner/analysis/pass/mining.h"

/* `libraries` leads from a process's ids to its libraries. The second reads a site's row. */
bool read_library(const TraceRow *row, Map *libraries, Mining *mining, Error *error);
bool read_site_library(Span detail, const Map *libraries, ProcessLoad *process, Site *site,
                       Error *error);

bool read_machine(const TraceRow *row, Mining *mining, Error *error);

bool read_profile(Span detail, Profile *profile, Error *error);

#endif
