/* The faster ways as a whole. They stand in for the library wherever it would be called, so the
 * cache sees them as another library. */
#ifndef OPSCOPE_SHIM_FASTER_FASTER_H
#define OPSCOPE_SHIM_FASTER_FASTER_H

#include "shim/faster/faster_way.h"

/* Whether any way is for such calls. LAPACKE reaches them through Fortran's routines. */
bool has_faster_ways(Spelling spelling, Dialect dialect);

typedef struct {
    bool is_answered; /* or else the routine must still be called */
    Service service;
    uint64_t saved_ns;
} FasterAnswer;

/* The request has no ledger, and its `forward` calls the routine itself. */
FasterAnswer faster_answer(const Request *request, FasterLibrary *library);

/* Whether a way would be tried for a gemm. */
bool faster_suits(const Call *call, FasterLibrary *library);

typedef struct {
    Level level;
    Speedup speedup; /* UNSUITED where no way would be taken */
} FasterEstimate;

/* What the first way that suits a call would gain. The call's inputs are still as they were given,
 * or with `has_returned`, its outputs are written. Does floating-point work. */
FasterEstimate faster_estimate(const Call *call, FasterLibrary *library, bool has_returned);

#endif
