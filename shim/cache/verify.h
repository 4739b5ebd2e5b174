/* Computing a served call anyway, and comparing. The host gets the computed result. */
#ifndef OPSCOPE_SHIM_CACHE_VERIFY_H
#define OPSCOPE_SHIM_CACHE_VERIFY_H

#include "shim/cache/call_outputs.h"

typedef struct {
    Outputs outputs;
    char *before; /* what they held before the cache wrote to them */
    char *served;
    Effects served_effects;
} Verification;

/* Compares what was served with what the attempt has now computed. Names what differs, or NULL. */
typedef const char *Standard(const Verification *verification, const Attempt *attempt);

Standard verify_bits;
Standard verify_rounded_product;

/* Before any way writes. False where memory is short, and then nothing may be served. */
bool verify_start(Verification *verification, const Attempt *attempt);

/* Takes the standard of the way that has answered, or NULL. Makes the real call in that way's
 * place, and if it was a hit, counts it and reports a difference. */
void verify_finish(Verification *verification, Attempt *attempt, Standard *standard);

/* Counts a call as verified, and unless `what` is NULL, reports that as different. */
void verify_count(Routine routine, Shape shape, const char *what);

#endif
