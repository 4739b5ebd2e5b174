/* Which earlier result is a factor of this call? A probe suggests it, and digests of all elements
 * confirm it. Results get those digests at a site's first call, and once a link there might pay. */
#ifndef OPSCOPE_SHIM_DETECT_FLOW_H
#define OPSCOPE_SHIM_DETECT_FLOW_H

#include "core/call/call.h"
#include "core/content/vector.h"
#include "core/trace/call_detail.h"

/* A site's part. Starts zeroed but for the id. */
typedef struct {
    uint32_t id;
    bool has_been_called;
    bool is_followed;
} FlowSite;

typedef struct {
    uint64_t probe, transposed_probe, exact_transposed_probe;
    uint64_t digest; /* 0 where it was not taken */
    uint64_t sequence;
    uint64_t used_at;
    bool was_used;
    FlowSite *site;
    Shape shape;                          /* k is 0 for an inverse */
    uint64_t factors[FACTOR_COUNT], form; /* of a gemm, to know it with its factors swapped */
} KeptResult;

enum { KEPT_RESULTS = 8 };

/* A thread's latest results. Starts zeroed. */
typedef struct {
    KeptResult results[KEPT_RESULTS];
} Flow;

/* In ns: of digesting the call's result, if that is due now and again where it is used. */
uint64_t flow_price(const FlowSite *site, const Call *call);

/* Before the call, which may overwrite its factors. Fills in `origins`, `links` and `inverts`. */
void flow_find_origins(Flow *flow, const VectorPath *vectors, const FlowSite *site,
                       const Call *call, uint64_t sequence, CallDetail *detail);

/* After it, with its factors' fingerprints. Fills in `transpose_of` and `is_followed`. */
void flow_keep_result(Flow *flow, const VectorPath *vectors, FlowSite *site, const Call *call,
                      uint64_t sequence, const uint64_t factors[FACTOR_COUNT], CallDetail *detail);

#endif
