/* What holds for each kind of finding, from the table in kinds.inc. */
#ifndef OPSCOPE_MINER_ANALYSIS_KINDS_H
#define OPSCOPE_MINER_ANALYSIS_KINDS_H

#include <stdbool.h>

typedef enum {
#define KIND(id, facts, words) KIND_##id,
#define TALLIED_KIND(id, key, facts, words) KIND_##id,
#include "miner/analysis/kinds.inc"
    KIND_COUNT
} KindId;

typedef enum {
    SURE_EXACT,
    SURE_CONDITIONAL, /* it rests on what other code does with a result, which cannot be seen */
    SURE_SAMPLED,     /* from a sample of a result's elements, and so in no predicted speed-up */
    SURE_APPROXIMATE,
} Sureness;

/* What the remedy may do to the program's results. */
typedef enum {
    CHANGES_NOTHING,
    CHANGES_ROUNDING,
    CHANGES_EQUIVALENT, /* to another answer that is as good */
    CHANGES_VALUES,
} SideEffect;

typedef struct {
    const char *name;
    Sureness sureness;
    SideEffect changes;
    KindId edit;      /* kinds with the same one are removed by one edit of a line; or KIND_NONE */
    bool is_rewrite;  /* the formula is to change, and no result is reused */
    bool keeps_flops; /* the remedy does as much work, in less time */
    bool is_cause;    /* of slowness: no work is needless, and its saving is modelled */
    bool is_of_run;   /* its remedy lies at no one line */
} Kind;

extern const Kind KINDS[KIND_COUNT];

/* Whether whole calls come again. */
static inline bool kind_is_repeat(KindId kind) {
    return KINDS[kind].edit == KIND_RECURRING;
}

/* Whether a factor is so simple that no product is needed. */
static inline bool kind_removes_product(KindId kind) {
    return kind >= KIND_ZERO && kind <= KIND_CONSTANT;
}

/* Whether threads wait for a processor. */
static inline bool kind_is_contention(KindId kind) {
    return kind >= KIND_TWO_POOLS && kind <= KIND_BUSY_MACHINE;
}

#endif
