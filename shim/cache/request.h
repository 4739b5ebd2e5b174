/* A call as the cache sees it. */
#ifndef OPSCOPE_SHIM_CACHE_REQUEST_H
#define OPSCOPE_SHIM_CACHE_REQUEST_H

#include "shim/blas/describe.h"
#include "shim/blas/library.h"
#include "shim/cache/ledger.h"
#include "shim/host/float_flags.h"

#include <errno.h>

typedef struct {
    Call *call; /* that does work; the cache may complete it, as describe_outcome does */
    Spelling spelling;
    Dialect dialect;
    const Arguments *arguments;
    const void *function;
    LibrarySlot *surveys;
    const VectorPath *vectors;
    Ledger *ledger;                          /* NULL for the faster ways, which time nothing */
    uintptr_t (*forward)(const void *route); /* makes the real call */
    const void *route;
    /* Whether that call would take a faster way; NULL where none is allowed. */
    bool (*suits_faster_way)(const void *route, const Call *call);
} Request;

/* What a call leaves beside its outputs. */
typedef struct {
    FloatFlags flags;
    int32_t error_number; /* 0 where errno stays as it was */
    int64_t returned;
} Effects;

/* The library's code runs between these two. */
static inline void effects_start(void) {
    errno = 0;
    float_flags_take();
}

static inline Effects effects_finish(void) {
    return (Effects){.flags = float_flags_take(), .error_number = errno};
}

/* Other errors come from the system, as when a library first maps its buffers. */
static inline Effects effects_to_replay(Effects effects) {
    bool is_mathematical = effects.error_number == EDOM || effects.error_number == ERANGE;
    effects.error_number = is_mathematical ? effects.error_number : 0;
    return effects;
}

/* What the ways share while they try one call. */
typedef struct {
    const Request *request;
    Library *library;
    WideDigest conditions; /* the digest of its provenance */
    uint64_t start;
    bool is_hashed[MOST_OPERANDS];
    WideDigest digests[MOST_OPERANDS];
    bool is_repeat; /* an earlier way has missed, but expects to hit next time */
    bool is_served;
    Effects effects;
    uint64_t plain_ns; /* that the library took for the call, or would have */
} Attempt;

/* Makes the real call, times it and completes its description. False where it was invalid. */
bool attempt_forward(Attempt *attempt);

/* Once it is answered: whether `info` is other than 0. */
bool attempt_has_failed(const Attempt *attempt);

#endif
