/* The pair `routines`, by which a trace or summary says which routines were recorded. A name has no
 * letter for its precision, and stands for its complex twin too: `routines=gemm|herk|orgqr`. */
#ifndef OPSCOPE_CORE_TRACE_ROUTINE_LIST_H
#define OPSCOPE_CORE_TRACE_ROUTINE_LIST_H

#include "core/base/text.h"
#include "core/call/routine.h"

/* A zeroed one lists them all. */
typedef struct {
    bool omits[FAMILY_COUNT];
} RoutineList;

void routine_list_encode(const RoutineList *list, Text *detail);

/* Keeps the routines that the pair's value names too. */
void routine_list_intersect(RoutineList *list, Span names);

#endif
