/* What is remembered of one recorded process while its rows are read. */
#ifndef OPSCOPE_MINER_ANALYSIS_PASS_PROCESS_HISTORY_H
#define OPSCOPE_MINER_ANALYSIS_PASS_PROCESS_HISTORY_H

#include "miner/analysis/flow/results.h"
#include "miner/analysis/pass/site.h"
#include "miner/analysis/reuse/across.h"
#include "miner/analysis/reuse/drift.h"
#include "miner/analysis/reuse/near.h"
#include "miner/analysis/structure/motifs.h"

typedef struct ProcessHistory ProcessHistory;

/* The calls of one process at one site. */
typedef struct {
    ProcessHistory *process;
    Site *site;
    uint32_t number;      /* in the process's list */
    uint64_t calls;       /* that did work */
    uint64_t latest_call; /* by the process's count */
    uint64_t previous_product;
    bool was_new; /* its previous call, which was sure to be seen */
    Shape previous_shape;
    uint64_t previous_digests[FACTOR_COUNT];
    Recency recency;
    NearIndex near;
    DriftHistory drift;
} Stream;

struct ProcessHistory {
    Member member;
    uint64_t number; /* across all inputs */
    Products products;
    Map factorizations; /* a set of their fingerprints */
    Map additions;      /* a set of products, each with what it was added to */
    uint64_t calls;     /* with fingerprints */
    Stream **streams;
    size_t stream_count;
    Map streams_by_site;
    RecentCalls recent;
    Results results;
};

/* The caller frees it once the process's last row has been added. */
ProcessHistory *process_new(void);

/* Made on first use, and owned by the process. */
Stream *process_stream(ProcessHistory *process, Site *site);

/* Frees the windows of recent calls, for a process that is unlikely to go on. */
void process_rest(ProcessHistory *process);

void process_free(ProcessHistory *process);

/* Finds out whether several threads or processes share the work at its site. */
void stream_note_worker(Stream *stream, uint64_t thread);

#endif
