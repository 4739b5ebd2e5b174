/* The findings model, which feeds every report and the check. Shares are fractions of 1. */
#ifndef OPSCOPE_MINER_FINDINGS_FINDINGS_H
#define OPSCOPE_MINER_FINDINGS_FINDINGS_H

#include "miner/analysis/pass/mining.h"

typedef enum { VERDICT_NONE, VERDICT_MEMOIZE, VERDICT_DELTA, VERDICT_REWRITE } Verdict;

typedef enum {
    PATTERN_NONE,
    PATTERN_INVARIANT, /* the same product again and again */
    PATTERN_RECURRING, /* a set of products that return */
    PATTERN_DUPLICATE, /* another site has computed it */
    PATTERN_GROWING,   /* old rows or columns, and ever more of them */
    PATTERN_OVERLAP,   /* old rows or columns */
    PATTERN_SLICES,    /* few changes along K */
    PATTERN_SAME_MATRIX,
    PATTERN_DUPLICATE_ROWS,
    PATTERN_ACROSS, /* of a target alone: another process has computed it */
    PATTERN_NEAR,
    PATTERN_DRIFT,
    FIRST_REWRITE_PATTERN, /* one for each kind of waste from FIRST_REWRITE on */
} Pattern;

static inline Pattern pattern_of_rewrite(WasteKind kind) {
    return FIRST_REWRITE_PATTERN + (kind - FIRST_REWRITE);
}

static inline WasteKind rewrite_of_pattern(Pattern pattern) {
    return FIRST_REWRITE + (pattern - FIRST_REWRITE_PATTERN);
}

typedef struct {
    Structure structure;
    Motion motion;
    uint64_t versions;
} OperandFinding;

typedef struct {
    double share; /* of the site's FLOPs; 0 where it has none of this kind */
    double seconds;
} Waste;

typedef struct Finding {
    const Site *site;
    char *name; /* printable, and the shortest that tells its call path from the others */
    double seconds;
    double cost_share;
    double coverage;
    uint64_t repeats;
    double recur;
    double drift; /* NaN where there is no pair of calls to compare */
    double reusable;
    double reusable_low, reusable_high; /* the range of an estimate */
    uint64_t repeats_across_processes;
    Waste wastes[WASTE_KIND_COUNT]; /* that `reusable` does not count */
    Verdict verdict;
    bool exact;
    double savings;
    double seconds_saved; /* 0 unless exact */
    bool estimated;       /* reuse figures come from a sample of the calls */
    bool witnessed;
    Pattern pattern;
    const struct Finding *source; /* for PATTERN_DUPLICATE, where it is known */
    /* Printable; empty where there is nothing to say. */
    char *evidence; /* a clause: what was seen */
    char *advice;   /* a sentence: what to do */
    char *warning;  /* a sentence: why it may not pay */
    OperandFinding operands[ROLE_COUNT];
} Finding;

/* What opscope-run would get of a target's saving. */
typedef struct {
    double seconds;
    bool needs_rounding, needs_folder;
} CacheGain;

/* One edit that removes the waste of one or more sites. */
typedef struct {
    const Frame *frame; /* where to edit; NULL where no frame is known */
    char *text;         /* of that line, printable; empty where it cannot be read */
    Pattern kind;
    double seconds;       /* 0 without call times */
    double program_share; /* NaN where the program's time is unknown */
    double savings;       /* as a share of all cost */
    char *advice;         /* printable sentences */
    CacheGain cache;
    const Finding **sites; /* the one that saves most comes first */
    size_t site_count;
} Target;

/* Whether it rests on a sample of a result's elements. Such targets come last, and are no part of
 * the predicted speed-up. */
static inline bool target_is_sampled(const Target *target) {
    return target->kind == pattern_of_rewrite(WASTE_UNREAD);
}

/* The whole program. Each figure is NaN where some input does not say how long it ran. */
typedef struct {
    double seconds;
    double seen_share;  /* of that time, in recorded calls */
    double saved_share; /* if every target is taken */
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
    Target *targets; /* ranked */
    size_t target_count;
    Finding *sites; /* ranked: exact savings, approximate ones, then the rest by cost */
    size_t site_count;
    Map by_site;
    bool sketched;                      /* the input has sketches */
    StructureTarget *structure_targets; /* ranked */
    size_t structure_target_count;
    MotifFinding *motifs; /* costliest first */
    size_t motif_count;
    char *hint;      /* a printable sentence on what to try next; or NULL */
    StringSet notes; /* printable sentences that every report shows */
} Findings;

/* 0 where the whole is. */
static inline double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

void findings_free(Findings *findings);

/* NULL for a site without calls. */
const Finding *finding_of(const Findings *findings, const Site *site);

/* The share of all FLOPs or of all BLAS time, whichever the options weigh by. */
double findings_cost_share(const Findings *findings, double flops, double seconds);

/* Some of a site's call time, as a share of the program's; NaN where that is unknown. */
double findings_program_share(const Findings *findings, const Tally *tally, double ns);

/* Some of a site's call time in seconds, without the waits for a processor. */
static inline double undelayed_seconds(const Tally *tally, double ns) {
    return ns * (1 - ratio(tally->delayed_ns, (double)tally->ns)) / 1e9;
}

/* Whether its estimate is too loose to say that there is nothing to reuse. */
static inline bool finding_is_open(const Finding *finding) {
    return finding->reusable_high - finding->reusable_low > 0.1;
}

/* Whether `--site TEXT` picks it: the text occurs in its name, label, routine or a frame. */
bool finding_matches(const Finding *finding, const char *text);

const char *verdict_name(Verdict verdict);
const char *pattern_name(Pattern pattern);
const char *waste_name(WasteKind kind);

#endif
