/* The words of a row in miner/analysis/kinds.inc, and the functions that add figures to them. */
#ifndef OPSCOPE_MINER_ADVICE_EXPLANATION_H
#define OPSCOPE_MINER_ADVICE_EXPLANATION_H

#include "miner/findings/findings.h"

/* What is said of one kind of waste at one site. The texts are printable. */
typedef struct {
    const Finding *finding;
    KindId kind;
    const char *seen; /* from the kind's row */
    Text evidence;    /* a clause: what was seen */
    Text remedy;      /* sentences: what to do */
    Text warning;     /* a sentence, or empty: why it may not pay */
} Advice;

/* Writes the evidence, and may continue the remedy's first sentence, which has no full stop yet. */
typedef void Explainer(Advice *advice);

/* Writes a target's advice. False, with nothing written, where its first site's says it best. */
typedef bool LineExplainer(const Target *target, Text *advice);

/* Writes the first sentences of a target's advice, with the words `seen` of its kind's row. */
typedef void CauseExplainer(const Target *target, const char *seen, Text *advice);

static inline bool adds_to_result(const Site *site) {
    return 2 * site->tally.added_repeats > site->tally.seen_repeats;
}

static inline bool has_one_product(const Site *site) {
    return site->tally.fingerprinted_calls - site->tally.seen_repeats <= site->tally.first_calls;
}

/* Whether its operands change from call to call for a while, and then no longer. */
static inline bool comes_to_rest(const Site *site) {
    return site->tally.changing_calls > 0 && site->tally.cache_results <= 1;
}

/* Any field may be NULL. */
typedef struct {
    Explainer *explain;
    LineExplainer *of_line;
    CauseExplainer *of_cause;
    const char *title; /* for a kind of the whole run, in place of a line */
    const char *seen;
    const char *remedy; /* without its full stop */
    const char *examples[LANGUAGE_COUNT];
    const char *effect;    /* a sentence, where more than the last bits may change */
    const char *condition; /* likewise */
} Wording;

Explainer explain_invariant, explain_recurring, explain_duplicate, explain_growing, explain_overlap,
    explain_slices, explain_same_matrix, explain_near, explain_drift;
Explainer explain_flops, explain_calls, explain_factor, explain_symmetric, explain_pair,
    explain_chain, explain_unread;
LineExplainer explain_repeating_line, explain_across;
CauseExplainer explain_pattern, explain_slow_driver, explain_shape, explain_walk,
    explain_small_calls, explain_slow_path, explain_library, explain_contention, explain_idle_cores;

#endif
