/* The figures in advice on results that can be used again. */
#include "core/cache/costs.h"
#include "miner/advice/explanation.h"
#include "miner/advice/phrasebooks.h"
#include "miner/base/units.h"

static const double MOSTLY = 0.8;

/* "95 of 101 calls". Those that did no work, such as queries for work space, are no part of it. */
static void add_part_of_calls(Advice *advice, uint64_t part) {
    const Tally *tally = &advice->finding->site->tally;
    uint64_t calls = tally_working_calls(tally);
    text_format(&advice->evidence, "%s%s of %s %scall%s",
                advice->finding->coverage < 1 ? "about " : "", show_count(part).text,
                show_count(calls).text, tally->idle_calls > 0 ? "working " : "", plural(calls));
}

static void explain_repeats(Advice *advice) {
    const Finding *finding = advice->finding;
    add_part_of_calls(advice, finding->repeats);
    text_format(&advice->evidence, " repeat%s an earlier %s", finding->repeats == 1 ? "s" : "",
                is_product(finding->site->routine) ? "product" : "one");
}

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

void explain_invariant(Advice *advice) {
    explain_repeats(advice);
    text_add(&advice->remedy,
             has_one_product(advice->finding->site)
                 ? "Hoist it out of the loop: the operands are those of the call before"
                 : "Hoist it to where its operands change: until then, they are those of the call "
                   "before");
}

void explain_recurring(Advice *advice) {
    const Site *site = advice->finding->site;
    const Tally *tally = &site->tally;
    explain_repeats(advice);
    if (comes_to_rest(site)) {
        text_add(
            &advice->remedy,
            "Its operands change at times, so it must stay in the loop. Keep its latest result "
            "for as long as they do not, or end an iteration once it has converged");
    } else {
        text_format(&advice->remedy, "Cache %s in %s, and look each call up there first",
                    show_counted(tally->cache_results, "result").text,
                    show_bytes((double)tally->cache_bytes).text);
        /* An interpreter's line is one site, however many products it has. */
        if (is_general_product(site->routine) && site_language(site) != LANGUAGE_NATIVE &&
            advice->finding->reusable < MOSTLY) {
            text_add(&advice->remedy, ". If the line has several products, it may be enough to "
                                      "compute one of them beforehand");
        }
    }
    warn_of_lookup(tally, &advice->warning);
}

void explain_duplicate(Advice *advice) {
    const Finding *source = advice->finding->source;
    Text *remedy = &advice->remedy;
    explain_repeats(advice);
    text_format(remedy, "It is already computed at %s", source ? source->name : "another site");
    if (source && strcmp(source->name, advice->finding->name) == 0) {
        text_add(remedy, source->site->label[0] ? " under the label " : " without a label");
        text_add_printable(remedy, source->site->label);
    }
    text_add(remedy, ": keep that result and use it here");
}

void explain_same_matrix(Advice *advice) {
    const char *clause = factoring_remedy(advice->finding->site);
    uint64_t calls = count_of(advice->finding->wastes[advice->kind].calls);
    add_part_of_calls(advice, calls);
    text_format(&advice->evidence, " solve%s with a matrix that was factored before",
                calls == 1 ? "s" : "");
    const Tally *tally = &advice->finding->site->tally;
    if (tally->matrices <= tally->first_calls) {
        text_add(&advice->remedy, "Factor it once");
    } else if (tally_first_factorings(tally) < 1) {
        text_add(&advice->remedy, "Share the factors with the other call that needs them");
    } else {
        text_add(&advice->remedy,
                 "The others bring a new matrix. Keep the factors of each one that comes again");
    }
    if (clause) {
        text_format(&advice->remedy, ": %s", clause);
    }
}

/* Returns the user's word for what comes again: "row" or "column". */
static const char *explain_lines(Advice *advice) {
    const Site *site = advice->finding->site;
    DeltaKind kind = largest_delta(&site->tally);
    const DeltaTally *delta = &site->tally.deltas[kind];
    Role role = kind == DELTA_ROWS ? ROLE_LHS : ROLE_RHS;
    Terms terms = terms_of(site, role);
    const char *line = kind == DELTA_ROWS ? terms.row : terms.column;
    const char *fixed = terms_of(site, other_factor(role)).name;
    double fresh = 1 - (double)delta->reused / fmax(1, (double)delta->extent);
    text_format(&advice->evidence, "%s of its FLOPs are on %ss of %s already multiplied by this %s",
                show_share(advice->finding->reusable).text, line, terms.name,
                fixed + (starts_with(fixed, "the ") ? strlen("the ") : 0));
    text_format(&advice->remedy, "%s %s of %ss are new", fresh < 0.5 ? "Only" : "About",
                show_share(fresh).text, line);
    if (kind == DELTA_COLUMNS && site->stack.count > 0 && frame_is_python(&site->stack.frames[0])) {
        text_add(&advice->remedy,
                 " (rows, where a library passes arrays transposed, as torch does)");
    }
    return line;
}

void explain_growing(Advice *advice) {
    const char *line = explain_lines(advice);
    text_format(&advice->remedy, " and the %s count grows, so keep earlier results%s", line,
                is_matrix_by_matrix(advice->finding->site->routine) ? " as a KV cache does" : "");
}

void explain_overlap(Advice *advice) {
    const char *line = explain_lines(advice);
    text_format(&advice->remedy, ", so keep the result of each %s and multiply the new ones alone",
                line);
}

void explain_slices(Advice *advice) {
    const Site *site = advice->finding->site;
    DeltaKind kind = largest_delta(&site->tally);
    const DeltaTally *delta = &site->tally.deltas[kind];
    double calls = fmax(1, (double)delta->calls);
    uint64_t changed = count_of(fmax(1, (double)(delta->extent - delta->reused) / calls));
    uint64_t extent = count_of((double)delta->extent / calls);
    Role role = kind == DELTA_LHS_SLICES ? ROLE_LHS : ROLE_RHS;
    Terms terms = terms_of(site, role);
    const char *slice = role == ROLE_LHS ? terms.column : terms.row;
    text_format(&advice->evidence, "about %s of the %s %ss of %s change%s from call to call",
                show_count(changed).text, show_count(extent).text, slice, terms.name,
                changed == 1 ? "s" : "");
    text_format(&advice->remedy,
                "Update the previous result with the %s changed %s%s of %s, which is exact up to "
                "rounding",
                show_count(changed).text, slice, plural(changed), terms.name);
}

void explain_near(Advice *advice) {
    text_format(&advice->evidence, "%s of calls come within %g of an earlier one; no exact saving",
                show_share(advice->finding->recur).text, advice->finding->tolerance);
}

void explain_drift(Advice *advice) {
    const Site *site = advice->finding->site;
    text_format(&advice->evidence, "%s changes %s a call; no exact saving",
                terms_of(site, drifting_factor(site->tally.drifts)).name,
                show_share(advice->finding->drift).text);
    text_format(&advice->remedy, ", or %s only the change%s",
                is_product(site->routine) ? "multiply" : "work on",
                may_quantize(site->routine.precision) ? ", in lower precision" : "");
}
