/* One site in two runs. */
#ifndef OPSCOPE_MINER_CHECK_CHANGE_H
#define OPSCOPE_MINER_CHECK_CHANGE_H

#include "miner/findings/findings.h"

typedef enum { SIDE_BASELINE, SIDE_CURRENT, SIDE_COUNT } Side;

typedef enum { MEASURE_FLOPS, MEASURE_REUSABLE, MEASURE_CALLS, MEASURE_NS, MEASURE_COUNT } Measure;

typedef struct {
    Total of[SIDE_COUNT][MEASURE_COUNT];
} Amounts;

/* Time plays no part in these. */
typedef enum {
    CHANGE_NEW,
    CHANGE_GROWN,
    CHANGE_IMPROVED,
    CHANGE_VANISHED,
    CHANGE_MOVED,
    CHANGE_IGNORED,
    CHANGE_NONE,
    CHANGE_KIND_COUNT
} ChangeKind;

typedef struct {
    const Finding *sides[SIDE_COUNT]; /* one is NULL where the site is new or has vanished */
    ChangeKind kind;
    Amounts amounts;
    uint64_t path_key; /* equal for the sites between which work may move freely */
    /* The rise in FLOPs, less what other lines of the same call path gave up. */
    double net_flops_rise;
    double reuse_rise;   /* in the part that does not depend on which worker got which task */
    bool has_same_reuse; /* as far as two samples can tell */
} Change;

/* Negative for a fall. */
static inline double rise_of(const Amounts *amounts, Measure measure) {
    Total before = amounts->of[SIDE_BASELINE][measure];
    Total after = amounts->of[SIDE_CURRENT][measure];
    return after >= before ? (double)(after - before) : -(double)(before - after);
}

/* The rise that is judged. */
static inline double change_in(const Change *change, Measure measure) {
    if (measure == MEASURE_REUSABLE) {
        return change->has_same_reuse ? 0 : change->reuse_rise;
    }
    return rise_of(&change->amounts, measure);
}

/* Whether several threads or processes did its work, in either run. */
static inline bool is_shared(const Change *change) {
    return (change->sides[SIDE_BASELINE] && change->sides[SIDE_BASELINE]->site->tally.is_shared) ||
           (change->sides[SIDE_CURRENT] && change->sides[SIDE_CURRENT]->site->tally.is_shared);
}

/* The shim samples the same calls in every run. Where they gave the same answer twice, the two
 * errors are one and the same. */
static inline bool has_same_sample(const Change *change) {
    if (change->has_same_reuse || !change->sides[SIDE_BASELINE] || !change->sides[SIDE_CURRENT]) {
        return change->has_same_reuse;
    }
    const Tally *before = &change->sides[SIDE_BASELINE]->site->tally;
    const Tally *after = &change->sides[SIDE_CURRENT]->site->tally;
    return before->calls == after->calls && before->flops == after->flops &&
           before->fingerprinted_flops > 0 && after->fingerprinted_flops > 0 &&
           change->reuse_rise == 0;
}

/* The site as it is now, or as it last was. */
static inline const Finding *latest_finding(const Change *change) {
    return change->sides[change->sides[SIDE_CURRENT] ? SIDE_CURRENT : SIDE_BASELINE];
}

#endif
