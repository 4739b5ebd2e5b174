/* Computing a served call anyway, and comparing. The host gets the computed result. */
#ifndef OPSCOPE_SHIM_CACHE_VERIFY_H
#define OPSCOPE_SHIM_CACHE_VERIFY_H

#include "shim/cache/outputs.h"

typedef struct {
    Outputs outputs;
    char *before; /* what they held before the cache wrote to them */
    char *served;
    uint64_t served_bytes;
} Verification;

/* Before the cache writes. False where memory is short, and then nothing may be served. */
bool verify_start(Verification *verification, const Request *request);

/* After it has written: takes a copy, and puts back what was there. */
void verify_take_served(Verification *verification, const Request *request);

/* After the real call. Counts the call, and reports a difference. */
void verify_compare(const Verification *verification, const Request *request, Effects served,
                    Effects computed, bool allows_rounding);

/* Takes a zeroed one too. */
void verify_finish(Verification *verification);

#endif
