/* The facts behind every report and the check. miner/advice words them.
 * Shares are fractions of 1. */
#ifndef OPSCOPE_MINER_FINDINGS_FINDINGS_H
#define OPSCOPE_MINER_FINDINGS_FINDINGS_H

#include "miner/analysis/pass/mining.h"

#include <math.h>

typedef enum { VERDICT_NONE, VERDICT_MEMOIZE, VERDICT_DELTA, VERDICT_REWRITE } Verdict;

typedef struct {
    Structure structure;
    Motion motion;
    uint64_t versions;
} OperandFinding;

typedef struct {
    double calls;
    double share; /* of the site's FLOPs; 0 where it has none of this kind */
    double ns;
} Waste;

typedef struct Finding {
    const Site *site;
    char *name; /* printable, and the shortest that tells its call path from the others */
    double seconds;
    double cost_share;
    double coverage;
    uint64_t repeats;
    double recur, tolerance; /* within which a call recurs */
    double drift;            /* NaN where there is no pair of calls to compare */
    double reusable;
    double reusable_low, reusable_high; /* the range of an estimate */
    uint64_t repeats_across_processes;
    Waste wastes[KIND_COUNT]; /* that `reusable` does not count */
    Verdict verdict;
    bool exact;
    double savings;
    double seconds_saved; /* 0 unless exact */
    bool estimated;       /* reuse figures come from a sample of the calls */
    bool witnessed;
    size_t hot_line;              /* its index */
    KindId kind;                  /* that lies behind the verdict */
    const struct Finding *source; /* for KIND_DUPLICATE, where it is known */
    OperandFinding operands[ROLE_COUNT];
} Finding;

/* What opscope-run would get of a target's saving. */
typedef struct {
    double seconds;
    bool needs_rounding, needs_folder;
} CacheGain;

/* Where a call is made, seen from the line to edit. */
typedef enum {
    REACH_DIRECT,       /* on the line, or by a function of linear algebra that the line names */
    REACH_OWN_FUNCTION, /* by a function of the user's, which may do other things too */
    REACH_LIBRARY,      /* by code that the user cannot edit */
} Reach;

/* Where to edit. */
typedef struct {
    const Stack *stack; /* the site's own, or that of the site which it has joined */
    const Frame *frame; /* one of its frames; NULL for an empty stack */
    Reach reach;
    bool has_hidden_callee; /* the line calls a function that has no frame */
    bool runs_again;
    bool repeats_whole; /* the line runs again, and all the linear algebra under it repeats */
} Edit;

/* What a saving rests on that cannot be seen. Only those without count in the prediction. */
typedef enum {
    CONDITION_NONE,
    CONDITION_OF_KIND,   /* as its row in the table of kinds says */
    CONDITION_LIBRARY,   /* that a library can be changed, or called less often */
    CONDITION_PACKAGE,   /* that the program loads its missing_package anyway */
    CONDITION_LIKELY,    /* that code without a name is what it seems */
    CONDITION_OF_SAMPLE, /* that a sample speaks for the whole */
} Condition;

/* An option of a library that removes some waste. */
typedef struct {
    const char *sentence;
    SideEffect changes;
} LibrarySwitch;

typedef enum {
    CODE_OTHER,
    CODE_BLAS, /* in calls that were not recorded */
    CODE_STATIC_BLAS,
    CODE_ONEDNN,
    CODE_FFTW,
    CODE_GENERATED,
    CODE_OPSCOPE,
    CODE_KIND_COUNT
} CodeKind;

/* Sampled time outside recorded calls. */
typedef struct {
    const char *library;
    const char *function; /* its symbol, or empty */
    CodeKind kind;
    double share;      /* of the run */
    double loop_share; /* of the busiest loop, where there is no symbol */
} Elsewhere;

/* The time between the calls of two lines. A frame is NULL for a thread's start or end, and both
 * are for the time in which only processes without calls ran. */
typedef struct {
    const Frame *after, *before;
    bool is_one_line;
    double share; /* of the run */
} Stretch;

/* One edit or setting that removes the waste of one or more sites. */
typedef struct {
    Edit edit;
    char *text;                  /* of its line, printable; empty where it cannot be read */
    const Frame *repeating_part; /* a function under a line of which only that repeats; or NULL */
    const LibrarySwitch *library_switch; /* or NULL */
    const char *missing_package; /* that the remedy needs, and that loads too slowly; or NULL */
    bool has_other_paths; /* to its first site's routine, so that site has only some of the calls */
    KindId kind;
    Condition condition;
    double seconds;       /* 0 without call times */
    double program_share; /* NaN where the program's time is unknown */
    double savings;       /* as a share of all cost */
    CacheGain cache;
    const Finding **sites; /* the one that saves most comes first */
    size_t site_count;
    const Surroundings *surroundings;
    const Elsewhere *place; /* the largest, for one that has no sites; else NULL */
    double spent_share;     /* of the run, at such places */
} Target;

/* Whether the waste is a library's own doing, with no option against it. Rows that come again are
 * the user's, if it is their loop that passes them. */
static inline bool target_is_librarys(const Target *target) {
    KindId kind = target->kind;
    bool is_of_inputs = kind == KIND_DUPLICATE_ROWS ||
                        (KINDS[kind].edit == KIND_OVERLAP && target->edit.runs_again);
    return target->edit.frame && target->edit.reach == REACH_LIBRARY && !target->library_switch &&
           !is_of_inputs;
}

static inline SideEffect target_changes(const Target *target) {
    SideEffect own = KINDS[target->kind].changes;
    return target->library_switch && target->library_switch->changes > own
               ? target->library_switch->changes
               : own;
}

/* Of the run, or without clocks of all cost. */
static inline double target_share(const Target *target) {
    return isnan(target->program_share) ? target->savings : target->program_share;
}

/* The calls of one routine under one line of the user's. */
typedef struct {
    const Frame *frame; /* NULL for an empty stack */
    const Finding *costliest;
    uint64_t calls;
    Total flops;
    double seconds; /* of the run, or without clocks of the calls */
    double share;   /* likewise */
} HotLine;

/* The whole program. Each figure is NaN where some input does not say how long it ran. */
typedef struct {
    double seconds;
    double seen_share;     /* of that time, in recorded calls */
    double saved_share;    /* if all needless work without a condition is removed */
    double sure_share;     /* if every target without a condition is taken */
    double possible_share; /* if every target is */
    double waiting_share;  /* in no call and no sample */
} Program;

/* An operand that a specialised kernel could exploit. */
typedef struct {
    const Finding *finding;
    Role role;
    double score; /* cost share times strength */
} StructureTarget;

typedef struct {
    const Motif *motif;
    uint64_t count;
    Total flops;
    double seconds;
    double cost_share;
    char *description; /* printable */
    const Finding *sites[MOST_MOTIF_SITES];
} MotifFinding;

typedef struct {
    const Mining *mining;
    bool complete;
    uint64_t calls;
    Total flops;
    double seconds;
    double delayed_seconds; /* of those, spent waiting for a processor */
    double coverage;
    bool estimated;
    double exact_savings;
    double approximate_savings;
    double seconds_saved;
    Program program;
    HotLine *hot_lines; /* costliest first */
    size_t hot_line_count;
    Elsewhere *elsewhere; /* ranked, as the stretches are */
    size_t elsewhere_count;
    Stretch *stretches;
    size_t stretch_count;
    Target *targets; /* by their condition, then ranked */
    size_t target_count;
    Finding *sites; /* ranked: exact savings, approximate ones, then the rest by cost */
    size_t site_count;
    Map by_site;
    bool sketched;                      /* the input has sketches */
    StructureTarget *structure_targets; /* ranked */
    size_t structure_target_count;
    MotifFinding *motifs; /* costliest first */
    size_t motif_count;
} Findings;

/* Whether there are calls or samples to report on. */
static inline bool has_account(const Findings *findings) {
    return findings->calls > 0 || findings->elsewhere_count > 0;
}

/* The share of the run in BLAS calls that were too short to record, or unknown. */
double unrecorded_blas_share(const Findings *findings);

/* 0 where the whole is. */
static inline double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

static inline double share_of(double part, double whole) {
    return fmin(1, ratio(part, whole));
}

/* The count that is nearest to an estimate. */
static inline uint64_t count_of(double estimate) {
    return (uint64_t)fmin(fmax(0, round(estimate)), 0x1p63);
}

/* Orders for qsort, of numbers or of pointers into one array. */
#define RISING(a, b) (((a) > (b)) - ((a) < (b)))
#define FALLING(a, b) RISING(b, a)

void target_free(const Target *target);
void findings_free(Findings *findings);

/* NULL for a site without calls. */
const Finding *finding_of(const Findings *findings, const Site *site);

/* The share of all FLOPs or of all BLAS time, whichever the options weigh by. */
double findings_cost_share(const Findings *findings, double flops, double seconds);

/* Some of a site's call time, as a share of the program's; NaN where that is unknown. */
double findings_program_share(const Findings *findings, const Tally *tally, double ns);

/* Of the run, or without clocks of all cost. */
double site_share(const Findings *findings, const Finding *finding);

/* Of all cost, the share that removing one of a site's wastes saves. */
static inline double waste_savings(const Finding *finding, KindId kind) {
    return KINDS[kind].keeps_flops ? 0 : finding->cost_share * finding->wastes[kind].share;
}

/* The parts in which a site could reuse most FLOPs. */
DeltaKind largest_delta(const Tally *tally);

/* Whether its estimate is too loose to say that there is nothing to reuse. */
static inline bool finding_is_open(const Finding *finding) {
    return finding->reusable_high - finding->reusable_low > 0.1;
}

/* Whether `--site TEXT` picks it: the text occurs in its name, label, routine or a frame. NULL
 * picks every site. */
bool finding_matches(const Finding *finding, const char *text);
bool any_finding_matches(const Finding *const *findings, size_t count, const char *text);

const char *verdict_name(Verdict verdict);

#endif
