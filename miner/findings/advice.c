#include "miner/findings/advice.h"

#include "core/cache/costs.h"
#include "miner/base/units.h"
#include "miner/findings/remedies.h"
#include "miner/findings/rewrites.h"
#include "miner/findings/terms.h"

#include <math.h>

/* The share of the repeats that one cause must explain to be named as the pattern. */
static const double NEARLY_ALL = 0.9;

typedef struct {
    Text evidence, advice, warning;
} Wording;

static void warn_of_lookup(const Tally *tally, Text *warning) {
    double product_ns = (double)tally->ns / fmax(1, (double)tally_working_calls(tally));
    double bytes = (double)tally->lookup_bytes / fmax(1, (double)tally->fingerprinted_calls);
    double lookup_ns = OWN_LOOKUP_NS + bytes / OWN_LOOKUP_BYTES_PER_NS;
    if (tally->ns > 0 && lookup_ns >= product_ns / 2) {
        text_format(warning,
                    "A look-up by content (about %s) costs about as much as this product (%s): "
                    "key the cache by an index or version instead.",
                    show_seconds(lookup_ns / 1e9).text, show_seconds(product_ns / 1e9).text);
    }
}

static void advise_duplicate(const Finding *finding, Text *advice) {
    const Finding *source = finding->source;
    text_format(advice, "It is already computed at %s", source ? source->name : "another site");
    if (source && strcmp(source->name, finding->name) == 0) {
        text_add(advice, source->site->label[0] ? " under the label " : " without a label");
        text_add_printable(advice, source->site->label);
    }
    text_add(advice, ": keep that result and use it here.");
}

/* "95 of 101 calls". Those that did no work, such as queries for work space, are no part of it. */
static void add_part_of_calls(const Finding *finding, uint64_t part, Text *evidence) {
    const Tally *tally = &finding->site->tally;
    uint64_t calls = tally_working_calls(tally);
    text_format(evidence, "%s%s of %s %scall%s", finding->coverage < 1 ? "about " : "",
                show_count(part).text, show_count(calls).text,
                tally->idle_calls > 0 ? "working " : "", plural(calls));
}

static void advise_same_matrix(Finding *finding, const char *remedy, Wording *wording) {
    const Site *site = finding->site;
    uint64_t calls = (uint64_t)fmin(round(site->tally.wastes[WASTE_SAME_MATRIX].calls), 0x1p63);
    finding->pattern = PATTERN_SAME_MATRIX;
    add_part_of_calls(finding, calls, &wording->evidence);
    text_format(&wording->evidence, " solve%s with a matrix that was factored before",
                calls == 1 ? "s" : "");
    text_format(&wording->advice, "Factor it once%s%s.", remedy ? ": " : "", remedy ? remedy : "");
}

static void advise_duplicate_rows(Finding *finding, Wording *wording) {
    finding->pattern = PATTERN_DUPLICATE_ROWS;
    text_format(&wording->evidence,
                "%s of its FLOPs are on rows or columns that equal another of the same call",
                show_share(finding->wastes[WASTE_DUPLICATE_ROWS].share).text);
    text_add(&wording->advice,
             "Multiply each distinct one once, and copy its result to the others.");
}

static void advise_memoize(Finding *finding, Wording *wording) {
    const Tally *tally = &finding->site->tally;
    double seen = (double)tally->seen_repeats;
    add_part_of_calls(finding, finding->repeats, &wording->evidence);
    text_format(&wording->evidence, " repeat%s an earlier %s", finding->repeats == 1 ? "s" : "",
                is_product(finding->site->routine) ? "product" : "one");
    if ((double)tally->foreign_repeats > seen / 2) {
        finding->pattern = PATTERN_DUPLICATE;
        advise_duplicate(finding, &wording->advice);
    } else if ((double)tally->adjacent_repeats >=
                   NEARLY_ALL * (seen - (double)tally->foreign_repeats) &&
               tally->cache_results <= 1) {
        finding->pattern = PATTERN_INVARIANT;
        text_add(&wording->advice,
                 "Hoist it out of the loop: the operands are those of the call before.");
    } else {
        finding->pattern = PATTERN_RECURRING;
        text_format(&wording->advice, "Cache %s result%s in %s, and look each call up there first.",
                    show_count(tally->cache_results).text, plural(tally->cache_results),
                    show_bytes((double)tally->cache_bytes).text);
        warn_of_lookup(tally, &wording->warning);
    }
}

static void advise_lines(Finding *finding, DeltaKind kind, Wording *wording) {
    const DeltaTally *delta = &finding->site->tally.deltas[kind];
    const Stack *stack = &finding->site->stack;
    Role role = kind == DELTA_ROWS ? ROLE_LHS : ROLE_RHS;
    Terms terms = terms_of(finding->site, role);
    const char *line = kind == DELTA_ROWS ? terms.row : terms.column;
    const char *fixed = terms_of(finding->site, other_factor(role)).name;
    double fresh = 1 - (double)delta->reused / fmax(1, (double)delta->extent);
    text_format(&wording->evidence,
                "%s of its FLOPs are on %ss of %s already multiplied by this %s",
                show_share(finding->reusable).text, line, terms.name,
                fixed + (starts_with(fixed, "the ") ? strlen("the ") : 0));
    text_format(&wording->advice, "%s %s of %ss are new", fresh < 0.5 ? "Only" : "About",
                show_share(fresh).text, line);
    if (kind == DELTA_COLUMNS && stack->count > 0 && frame_is_python(&stack->frames[0])) {
        text_add(&wording->advice,
                 " (rows, where a library passes arrays transposed, as torch does)");
    }
    if (delta->grew >= 2 && delta->grew > 2 * delta->shrank) {
        finding->pattern = PATTERN_GROWING;
        text_format(&wording->advice, " and the %s count grows, so keep earlier results%s.", line,
                    is_matrix_by_matrix(finding->site->routine) ? " as a KV cache does" : "");
    } else {
        finding->pattern = PATTERN_OVERLAP;
        text_format(&wording->advice,
                    ", so keep the result of each %s and multiply the new ones alone.", line);
    }
}

static void advise_slices(Finding *finding, DeltaKind kind, Wording *wording) {
    const DeltaTally *delta = &finding->site->tally.deltas[kind];
    double calls = fmax(1, (double)delta->calls);
    uint64_t changed = (uint64_t)fmax(1, round((double)(delta->extent - delta->reused) / calls));
    uint64_t extent = (uint64_t)round((double)delta->extent / calls);
    Role role = kind == DELTA_LHS_SLICES ? ROLE_LHS : ROLE_RHS;
    Terms terms = terms_of(finding->site, role);
    const char *slice = role == ROLE_LHS ? terms.column : terms.row;
    finding->pattern = PATTERN_SLICES;
    text_format(&wording->evidence, "about %s of the %s %ss of %s change%s from call to call",
                show_count(changed).text, show_count(extent).text, slice, terms.name,
                changed == 1 ? "s" : "");
    text_format(&wording->advice,
                "Update the previous result with the %s changed %s%s of %s, which is exact up to "
                "rounding.",
                show_count(changed).text, slice, plural(changed), terms.name);
}

static void advise_delta(Finding *finding, Wording *wording) {
    const DeltaTally *deltas = finding->site->tally.deltas;
    DeltaKind best = DELTA_ROWS;
    for (DeltaKind kind = DELTA_ROWS; kind < DELTA_KIND_COUNT; kind++) {
        best = deltas[kind].flops > deltas[best].flops ? kind : best;
    }
    if (best == DELTA_ROWS || best == DELTA_COLUMNS) {
        advise_lines(finding, best, wording);
    } else {
        advise_slices(finding, best, wording);
    }
}

static void advise_approximate(Finding *finding, double tolerance, Wording *wording) {
    if (finding->verdict == VERDICT_MEMOIZE) {
        finding->pattern = PATTERN_NEAR;
        text_format(&wording->evidence,
                    "%s of calls come within %g of an earlier one; no exact saving",
                    show_share(finding->recur).text, tolerance);
        text_add(&wording->advice,
                 "If that error is acceptable, cache results and reuse the nearest one.");
    } else {
        finding->pattern = PATTERN_DRIFT;
        text_format(&wording->evidence, "%s changes %s a call; no exact saving",
                    terms_of(finding->site, drifting_factor(finding->site->tally.drifts)).name,
                    show_share(finding->drift).text);
        text_format(
            &wording->advice,
            "If some error is acceptable, recompute it less often, or %s only the change%s.",
            is_product(finding->site->routine) ? "multiply" : "work on",
            may_quantize(finding->site->routine.precision) ? ", in lower precision" : "");
    }
}

static void advise_largest_rewrite(Finding *finding, Wording *wording) {
    WasteKind best = FIRST_REWRITE;
    for (WasteKind kind = best; kind < WASTE_UNREAD; kind++) {
        best = finding->wastes[kind].share > finding->wastes[best].share ? kind : best;
    }
    finding->pattern = pattern_of_rewrite(best);
    advise_rewrite(finding, best, &wording->evidence, &wording->advice);
}

void advise(Finding *finding, const Mining *mining) {
    Remedy remedy = factoring_remedy(finding->site);
    Wording wording = {0};
    if (finding->verdict == VERDICT_REWRITE) {
        advise_largest_rewrite(finding, &wording);
    } else if (finding->exact && finding->wastes[WASTE_SAME_MATRIX].share > finding->reusable) {
        advise_same_matrix(finding, remedy.clause, &wording);
    } else if (finding->exact && finding->wastes[WASTE_DUPLICATE_ROWS].share > finding->reusable) {
        advise_duplicate_rows(finding, &wording);
    } else if (finding->exact && finding->verdict == VERDICT_MEMOIZE) {
        advise_memoize(finding, &wording);
        /* One solve in the user's code can be a factorization and further calls here. */
        if (remedy.clause && !remedy.also_solves) {
            text_format(&wording.advice, " If it is part of a solve, %s.", remedy.clause);
        }
    } else if (finding->exact) {
        advise_delta(finding, &wording);
    } else if (finding->verdict != VERDICT_NONE) {
        advise_approximate(finding, mining->options.tolerance, &wording);
    }
    if (finding->pattern != PATTERN_DUPLICATE) {
        finding->source = NULL;
    }
    finding->evidence = text_release(&wording.evidence);
    finding->advice = text_release(&wording.advice);
    finding->warning = text_release(&wording.warning);
}
