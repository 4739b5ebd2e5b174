/* Earlier runs' traces that a later check would take for this run's. */
#ifndef OPSCOPE_MINER_RUN_STALE_TRACES_H
#define OPSCOPE_MINER_RUN_STALE_TRACES_H

#include "core/base/error.h"
#include "core/files/trace_file.h"
#include "miner/base/memory.h"

typedef struct {
    TracePlace place;
    Launch launch;
    uint64_t run;
} RunName;

/* Adds their paths to `moved`. %p and %h are there to keep runs apart, so traces of other
 * processes and hosts go only `with_neighbours`. Fails, before it moves any, if one of either kind
 * cannot be moved. */
bool set_stale_traces_aside(const RunName *name, bool with_neighbours, StringSet *moved,
                            Error *error);

/* The path as the user gave it, without the place's folder. */
const char *shown_path(TracePlace place, const char *path);

#endif
