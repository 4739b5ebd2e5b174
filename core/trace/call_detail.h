/* What the row of a call that is no product says in its `detail` cell. */
#ifndef OPSCOPE_CORE_TRACE_CALL_DETAIL_H
#define OPSCOPE_CORE_TRACE_CALL_DETAIL_H

#include "core/base/error.h"
#include "core/base/text.h"

/* Each is 0 where it is absent. */
typedef struct {
    uint64_t result_bytes;
    uint64_t factorization; /* a fingerprint of the matrix that it factors, and of how */
    uint64_t factoring_flops;
} CallDetail;

void call_detail_encode(const CallDetail *detail, Text *pairs);

/* Fills a zeroed one. */
bool call_detail_decode(Span pairs, CallDetail *detail, Error *error);

#endif
