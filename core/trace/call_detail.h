/* What a call's row says in its `detail` cell. */
#ifndef OPSCOPE_CORE_TRACE_CALL_DETAIL_H
#define OPSCOPE_CORE_TRACE_CALL_DETAIL_H

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/call/routine.h"

/* How a factor is an earlier result. */
typedef enum { LINK_LIKELY, LINK_SAME, LINK_TRANSPOSED, LINK_KIND_COUNT } LinkKind;

/* Each is 0 where it is absent. */
typedef struct {
    uint64_t result_bytes;
    uint64_t factorization; /* a fingerprint of the matrix that it factors, and of how */
    uint64_t factoring_flops;
    uint64_t special;      /* a Special */
    uint64_t special_role; /* the factor that is so */
    uint64_t is_batched;   /* its vector was there, beside the last one, before that was used */
    uint64_t transpose_of; /* the id of the site whose result this one is the transpose of */
    uint64_t is_followed;  /* later rows may name it as their factors' origin */
    uint64_t inverts;
    uint64_t addend; /* a probe of what a product is added to, which the cache reads too */
    uint64_t is_beyond_cache;
    uint64_t burst;                 /* the number of the thread's that it was sampled in */
    uint64_t lacks_samples;         /* although it is in a burst */
    uint64_t origins[FACTOR_COUNT]; /* the sequence of the thread's call that made each factor */
    uint64_t links[FACTOR_COUNT];   /* a LinkKind for each origin */
    uint64_t pattern, extent;       /* a PatternKind, and its extent */
    uint64_t pattern_role;          /* the factor that has it */
    uint64_t symmetry;
    uint64_t faster_percent;   /* of its time, that opscope-run's faster ways would take */
    uint64_t needs_equivalent; /* for that; or else only rounding */
} CallDetail;

void call_detail_encode(const CallDetail *detail, Text *pairs);

/* Fills a zeroed one. */
bool call_detail_decode(Span pairs, CallDetail *detail, Error *error);

#endif
