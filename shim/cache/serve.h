/* The cache's way in: answer a call from what is kept, or make it and perhaps keep it. */
#ifndef OPSCOPE_SHIM_CACHE_SERVE_H
#define OPSCOPE_SHIM_CACHE_SERVE_H

#include "core/call/services.h"
#include "shim/cache/request.h"

typedef struct {
    uintptr_t result; /* for the host */
    Service service;
    bool is_promising; /* it saved time, or is likely to next time */
    uint64_t saved_ns;
} Answer;

/* Takes the place of the real call, and like it may be interrupted, or never return. */
Answer cache_answer(const Request *request);

#endif
