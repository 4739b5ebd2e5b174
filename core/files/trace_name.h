/* From OPSCOPE_TRACE to paths. Nothing here allocates, so a signal handler may call it. */
#ifndef OPSCOPE_CORE_FILES_TRACE_NAME_H
#define OPSCOPE_CORE_FILES_TRACE_NAME_H

#include "core/base/text.h"

#include <limits.h>

/* A zeroed path is empty. One that has grown too long is empty too, and stays so. */
typedef struct {
    char text[PATH_MAX];
    bool is_too_long;
} Path;

void path_append(Path *path, Span part);
void path_add(Path *path, const char *part);

/* Such links stand for open files, which need not have a name. */
bool names_a_descriptor(const char *path);

/* Replaces a symbolic link by where it points, also if no file is there yet. */
void path_follow_links(Path *path);

/* All that a run's traces can be called. */
typedef struct {
    const char *pattern; /* as OPSCOPE_TRACE has it; may be empty */
    const char *folder;  /* for a relative one; may be empty */
} TracePlace;

/* What picks one name among those. */
typedef struct {
    const char *rank; /* may be empty */
    const char *host; /* NULL for this one */
    uint64_t pid;
    /* For when the usual name is taken: the run, so that its processes still agree. Else 0. */
    uint64_t alternative;
} TraceName;

void add_trace_path(Path *path, TracePlace place, TraceName name);

/* One pattern that needs no folder. */
void add_whole_pattern(Path *path, TracePlace place);

/* Whether the pattern has %p, say. */
bool place_has_code(TracePlace place, char code);

typedef void PathVisitor(const char *path, void *context);

/* Visits every name of the place that exists, with this ending, and some that only look like one.
 */
void visit_trace_paths(TracePlace place, const char *ending, PathVisitor *visit, void *context);

#endif
