/* The one pass: readers hand their records to this, and it hands them to each analysis. */
#ifndef OPSCOPE_MINER_ANALYSIS_PASS_MINING_H
#define OPSCOPE_MINER_ANALYSIS_PASS_MINING_H

#include "core/trace/routine_list.h"
#include "miner/analysis/pass/late_names.h"
#include "miner/analysis/pass/process_history.h"
#include "miner/analysis/pass/roster.h"
#include "miner/analysis/time/model.h"
#include "miner/analysis/time/profile.h"
#include "miner/base/memory.h"

typedef enum { COST_FLOPS, COST_TIME } CostUnit;

typedef struct {
    double tolerance;
    size_t depth; /* the innermost frames that tell sites apart; 0 for all */
    CostUnit cost;
    double ridge;     /* the FLOPs per byte below which a shape is memory-bound */
    bool find_motifs; /* these two cost time and memory, so they are done on request */
    bool keep_sketches;
    const StringSet *moved_sources; /* each OLD=NEW; or NULL */
    LateNames *late_names;          /* or NULL, as in the gate, whose baseline has no debug files */
} MiningOptions;

static const MiningOptions DEFAULT_MINING_OPTIONS = {.tolerance = 1e-3, .ridge = 10};

typedef struct {
    const Site *site;
    SketchRecord record;
} KeptSketch;

/* Time outside calls. A site is NULL for a thread's start or end. */
typedef struct {
    const Site *after, *before;
    double ns;
} SiteInterlude;

/* What all of its inputs were recorded with. A zeroed one misses nothing. */
typedef struct {
    RoutineList routines;
    bool misses_calls; /* of those routines, and some of their reuse */
    bool misses_exits; /* so that a failed run looks like any other */
} Coverage;

/* Start from `(Mining){.options = ...}`. */
typedef struct {
    MiningOptions options;
    Site **sites;
    size_t site_count;
    Map sites_by_key;
    uint64_t bursts; /* readers take new burst numbers from here */
    uint64_t processes;
    uint64_t calls; /* readers count them here first, so that no other count of them can wrap */
    size_t waiting_calls; /* to be put in order */
    Coverage coverage;
    Roster roster;
    Across across;
    Elapsed elapsed;
    Surroundings surroundings;
    Profile profile;
    Map interludes; /* -> SiteInterlude */
    Motifs motifs;
    KeptSketch *sketches; /* in order of arrival */
    size_t sketch_count;
    StringSet inputs;
    StringSet programs;
    StringSet libraries;
    StringSet notes; /* sentences for every report */
    StringSet gaps;  /* sentences too, each a reason why calls may be missing */
    bool inexact;    /* some input had samples and no hashes */
    bool was_watched;
    bool has_summary, has_untimed_summary; /* among its inputs */
} Mining;

/* Whether every input had call times. A tidy trace, which is inexact, has none. */
static inline bool mining_has_times(const Mining *mining) {
    return !mining->has_untimed_summary && !mining->inexact;
}

/* Whether its calls can be set against what this machine could do. */
static inline bool can_model(const Mining *mining) {
    return has_rates(&mining->surroundings.machine) && !mining->elapsed.is_unknown &&
           !mining->has_summary;
}

/* The site with this identity, new if need be. Takes the stack over and leaves it empty. */
Site *mining_site(Mining *mining, Stack *stack, Routine routine, const char *label);

void mining_add_call(Mining *mining, Stream *stream, const CallRecord *call);
void mining_add_count(Stream *stream, const CountRecord *calls);

/* Of a routine that is only timed. */
void mining_add_timed(Site *site, const CountRecord *calls, Walk walk);

void mining_add_interlude(Mining *mining, const Site *after, Site *before, const Interlude *time);

/* Takes the record's sketch over. */
void mining_add_sketch(Mining *mining, Site *site, SketchRecord *record);

/* After the last record, and before findings are drawn. */
void mining_finish(Mining *mining);

/* For the gate and for summaries, which leave out the routines that are only timed. */
void mining_forget_timed(Mining *mining);

void mining_free(Mining *mining);

#endif
