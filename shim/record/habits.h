/* Small calls that come as an earlier one did: by the same path, and with the same scalars. Such a
 * call is counted from what was found out then. That takes a few loads and decides nothing anew, so
 * a trace's findings do not depend on which calls were known. */
#ifndef OPSCOPE_SHIM_RECORD_HABITS_H
#define OPSCOPE_SHIM_RECORD_HABITS_H

#include "shim/blas/arguments.h"
#include "shim/record/observation.h"

/* A call as it came in. */
typedef struct {
    const Callee *callee;
    Spelling spelling;
    Dialect dialect;
    const Arguments *arguments;
    Caller caller;
    uintptr_t point;          /* tells its native path from others */
    uint64_t interpreted_key; /* 0 for no interpreted path */
} Arrival;

/* For a thread that has a latest one. False, with nothing done, unless the call follows a habit and
 * needs no closer look. */
bool habits_count(Thread *thread, const Callee *callee, const Arguments *arguments);

/* For any other call that did work, once it has been recorded. */
void habits_learn(Thread *thread, ThreadSite *site, const Arrival *arrival,
                  const Observation *observation);

#endif
