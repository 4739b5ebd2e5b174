/* Which sequences of calls repeat, and which neighbours could be one wider product? */
#ifndef OPSCOPE_MINER_ANALYSIS_STRUCTURE_MOTIFS_H
#define OPSCOPE_MINER_ANALYSIS_STRUCTURE_MOTIFS_H

#include "core/base/map.h"
#include "miner/analysis/call_record.h"

typedef struct Site Site;

enum { MOST_MOTIF_SITES = 16, MOST_MOTIF_STEPS = 16 };

typedef enum { MOTIF_SEQUENCE, MOTIF_SHARED_OPERAND } MotifKind;

/* Calls in a row of one routine and shape. */
typedef struct {
    Routine routine;
    Shape shape;
    uint64_t calls;
} MotifStep;

typedef struct {
    MotifKind kind;
    uint64_t key;
    uint64_t length; /* calls in one occurrence */
    /* Over all occurrences; estimates where calls were sampled. */
    double count, flops, ns;
    bool estimated;
    Role shared; /* this and `merged` are for MOTIF_SHARED_OPERAND */
    Shape merged;
    size_t step_count, site_count;
    MotifStep steps[MOST_MOTIF_STEPS];   /* how its first occurrence starts */
    const Site *sites[MOST_MOTIF_SITES]; /* the first that were met */
} Motif;

/* A zeroed one is empty. */
typedef struct {
    Motif *items;
    size_t count;
    Map positions; /* key -> index */
} Motifs;

/* The latest calls of each thread of a process. A zeroed one is empty. */
typedef struct {
    Map by_thread;
} RecentCalls;

void recent_calls_add(RecentCalls *recent, Motifs *motifs, const Site *site, Routine routine,
                      const CallRecord *call);

/* Hands what is left to the motifs, and leaves the recent calls empty. */
void recent_calls_finish(RecentCalls *recent);

void motifs_free(Motifs *motifs);

/* "sequence" or "shared-operand". */
const char *motif_kind_name(MotifKind kind);

/* A printable clause that says what the calls are. The caller frees it. */
char *motif_describe(const Motif *motif);

#endif
