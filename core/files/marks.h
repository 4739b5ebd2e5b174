/* What a run keeps in /dev/shm, which takes no privilege and no room on the trace's disk. */
#ifndef OPSCOPE_CORE_FILES_MARKS_H
#define OPSCOPE_CORE_FILES_MARKS_H

#include <stdint.h>

typedef struct {
    char text[64];
} MarkPath;

/* `kind` is a short word. */
MarkPath mark_path(const char *kind, uint64_t key);

typedef void MarkVisitor(uint64_t key, int64_t age_in_seconds, void *context);

/* Those of this user alone. Safe in a signal handler. */
void visit_own_marks(const char *kind, MarkVisitor *visit, void *context);

/* A run that is older has ended, even on a cluster. */
enum { LONGEST_RUN_SECONDS = 30 * 24 * 3600 };

#endif
