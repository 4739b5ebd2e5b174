/* What is known of the call in hand. */
#ifndef OPSCOPE_SHIM_RECORD_OBSERVATION_H
#define OPSCOPE_SHIM_RECORD_OBSERVATION_H

#include "shim/record/thread.h"

/* Lives in the call's own frame, so a call that never returns leaves nothing behind. */
typedef struct {
    Call call;
    struct FasterLibrary *faster; /* to ask what the faster ways would gain; or NULL */
    Price price;
    Plan plan;
    bool sketched;
    CallRate rate;   /* of such calls so far */
    uint64_t start;  /* by clock_ns, where the plan has the call timed */
    uint64_t row_ns; /* the price of its row */
    Digests digests;
    CallDetail detail;
    SampleCell samples[FACTOR_COUNT];
} Observation;

#endif
