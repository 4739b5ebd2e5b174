/* Which calls did another process of the run make first? Exact up to tens of thousands of distinct
 * products, and then from a sample of them, picked by fingerprint, in the same memory. */
#ifndef OPSCOPE_MINER_ANALYSIS_REUSE_ACROSS_H
#define OPSCOPE_MINER_ANALYSIS_REUSE_ACROSS_H

#include "core/base/map.h"
#include "miner/analysis/call_record.h"
#include "miner/analysis/tally.h"

enum { RUN_OF_RANKS = 1 };

/* A process, as one of a run's. */
typedef struct {
    uint64_t run;    /* equal for the processes of a run, and for all MPI ranks; 0 where unknown */
    uint64_t number; /* a digest of its rank, or else its number across all inputs */
    uint64_t began;  /* when its run did, in ns since 1970; 0 where unknown */
    bool is_rank;
} Member;

/* A process's first call of a product. */
typedef struct {
    uint64_t product;
    uint64_t limit; /* it is one of a sample that holds all fingerprints up to this */
    Member member;
    Tally *tally;        /* of its site */
    uint64_t start, end; /* since 1970; UINT64_MAX where unknown */
    double weight;
    double flops;
    double own_ns; /* that no other finding claims */
} FirstCall;

/* A zeroed one is empty. */
typedef struct {
    FirstCall *calls; /* of each product, the earliest so far */
    size_t count;
    Map places;        /* run and product -> index + 1 */
    unsigned halvings; /* of the fingerprints that it keeps */
} Across;

static inline uint64_t across_limit(const Across *across) {
    return UINT64_MAX >> across->halvings;
}

/* Where another process has the product, the later of the two calls joins its tally's `across`. */
void across_add(Across *across, FirstCall call);

/* For a call that is no repeat in its process. `own_share` of it is no other waste either. */
void across_add_call(Across *across, const Member *member, Tally *tally, const CallRecord *call,
                     double own_share);

void across_free(Across *across);

#endif
