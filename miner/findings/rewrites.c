#include "miner/findings/rewrites.h"

#include "miner/analysis/flow/chain.h"
#include "miner/analysis/flow/unread.h"
#include "miner/base/units.h"
#include "miner/findings/remedies.h"
#include "miner/findings/terms.h"

#include <math.h>

#define ROUNDS " The last bits may change."

/* `examples` are in the order of LanguageName. */
static const struct {
    const char *seen, *remedy, *examples[LANGUAGE_COUNT], *caveat;
} REWRITES[WASTE_KIND_COUNT] = {
    [WASTE_ZERO] = {"all zeros",
                    "Skip the product, which is zero",
                    {0},
                    " That holds unless the other factor has a NaN or an infinity."},
    [WASTE_IDENTITY] = {"the identity", "Skip the product, and use the other factor", {0}, ""},
    [WASTE_DIAGONAL] = {"diagonal",
                        "Scale the other factor's rows or columns",
                        {"scal on each",
                         "d[:, None] * b for np.diag(d) @ b, and a * d for a @ np.diag(d)",
                         "d * b for diag(d) %*% b, and sweep(a, 2, d, \"*\") for a %*% diag(d)",
                         "d .* b for diag(d) * b, and a .* d.' for a * diag(d)",
                         "Diagonal(d) in place of diagm(d)"},
                        ""},
    [WASTE_CONSTANT] = {"one value throughout",
                        "Sum the other factor once, scale that and repeat it",
                        {"one gemv with a vector of that value",
                         "c * a.sum(axis=1, keepdims=True), or c * b.sum(axis=0), which broadcast",
                         "c * rowSums(a), or c * colSums(b)", "c * sum(a, 2), or c * sum(b, 1)",
                         "c * sum(a, dims=2), or c * sum(b, dims=1)"},
                        ROUNDS},
    [WASTE_TRIANGULAR] = {"triangular",
                          "A triangular product takes half the work",
                          {"trmm or trmv",
                           "scipy.linalg.blas's trmm or trmv, such as dtrmm(1, t, b, lower=True)",
                           "Matrix::tril(t) or Matrix::triu(t) as the factor",
                           "trmm, which Octave reaches only from an oct-file",
                           "LowerTriangular(t) or UpperTriangular(t) as the factor"},
                          ROUNDS},
    [WASTE_SYMMETRIC] = {"multiply a matrix by its own transpose",
                         "The result is symmetric, so half of it is enough",
                         {"syrk or herk",
                          "a @ a.T on the very same array, or scipy.linalg.blas's syrk or herk",
                          "crossprod(x) for t(x) %*% x, and tcrossprod(x) for x %*% t(x)",
                          "a' * a or a * a' in one expression",
                          "a' * a or a * a' on the very same array"},
                         ROUNDS},
    [WASTE_BATCH] = {"multiply one matrix by the next vector of one array",
                     "Multiply all of those vectors at once",
                     {"one gemm", "vectors @ a.T for a loop of a @ v",
                      "one %*% by the whole matrix", "one product with the whole matrix",
                      "one product with the whole matrix"},
                     ROUNDS " That needs the vectors to be known beforehand, as they were here."},
    [WASTE_TRANSPOSED] = {"give the transpose of a product at",
                          "Keep that result and transpose it",
                          {NULL, "p.T", "t(p)", "p.'", "transpose(p)"},
                          ROUNDS},
    [WASTE_ORDER] = {"are part of a product of products, with",
                     "Move the parentheses",
                     {0},
                     ROUNDS " That saves nothing if other code reads the product in between, which "
                            "cannot be seen."},
    [WASTE_INVERSE] = {"invert a matrix that then multiplies only a few vectors, at",
                       "Solve instead",
                       {"getrf or potrf once, and getrs or potrs", "np.linalg.solve(a, b)",
                        "solve(a, b)", "a \\ b", "a \\ b"},
                       ROUNDS
                       " That saves nothing if other code reads the inverse, which cannot be "
                       "seen."},
};

static void add_chain(const Site *site, Text *advice) {
    static const char *const times[LANGUAGE_COUNT] = {" ", " @ ", " %*% ", " * ", " * "};
    Chain chain = chain_decode(site->tally.chain);
    for (size_t i = 0; i < chain.count; i++) {
        text_format(advice, "%s%c (%s by %s)",
                    i == 0 ? ": with " : (i + 1 < chain.count ? ", " : " and "), (char)('A' + i),
                    show_count(chain.sizes[i]).text, show_count(chain.sizes[i + 1]).text);
    }
    if (chain.count > 0) {
        text_add(advice, ", compute ");
        chain_add_best_order(&chain, times[site_language(site)], advice);
    }
}

static void advise_unread(const Site *site, Text *evidence, Text *advice) {
    static const char *const parts[PLACE_COUNT] = {NULL,
                                                   "the diagonal",
                                                   "the last row",
                                                   "the first row",
                                                   "the last column",
                                                   "the first column"};
    static const char *const diagonals[LANGUAGE_COUNT] = {
        "one dot for each element", "np.einsum(\"ij,ji->i\", a, b)", "rowSums(a * t(b))",
        "sum(a .* b.', 2)", "vec(sum(a .* transpose(b), dims=2))"};
    Reading reading = reading_of(&site->tally);
    size_t named = 0;
    for (WatchPlace place = PLACE_DIAGONAL; place < PLACE_COUNT && reading.read == 0; place++) {
        if (reading.is_read[place]) {
            text_format(evidence, "%s%s", named++ ? " and " : "only ", parts[place]);
        }
    }
    if (named > 0) {
        text_format(evidence, " of its result seem%s to be read", named == 1 ? "s" : "");
    } else if (reading.read > 0) {
        text_format(evidence, "about %s of its result is read",
                    show_share(ratio((double)reading.read, (double)reading.watched)).text);
    } else {
        text_add(evidence, "little or nothing of its result is read");
    }
    text_format(
        evidence, ": %s of %s %swatched elements were, so at most %s of it is, with %s confidence",
        show_count(reading.read).text, show_count(reading.watched).text, named ? "other " : "",
        show_share(reading.most_read).text, show_share(UNREAD_CONFIDENCE).text);
    text_add(advice, "Compute that part alone");
    if (named > 0) {
        text_format(advice, ": %s",
                    reading.is_read[PLACE_DIAGONAL]
                        ? diagonals[site_language(site)]
                        : "take that row of the left factor, or that column of the "
                          "right one, before the product");
    }
    text_add(advice, "." ROUNDS);
}

static void add_evidence(const Finding *finding, WasteKind kind, Text *evidence) {
    const Tally *tally = &finding->site->tally;
    uint64_t working = tally_working_calls(tally);
    uint64_t calls = (uint64_t)fmin(round(tally->wastes[kind].calls), (double)working);
    text_format(evidence, "%s%s%s of %s call%s", kind <= WASTE_TRIANGULAR ? "in " : "",
                finding->coverage < 1 ? "about " : "", show_count(calls).text,
                show_count(working).text, plural(working));
    if (kind <= WASTE_TRIANGULAR) {
        Role role =
            tally->special_calls[ROLE_RHS] > tally->special_calls[ROLE_LHS] ? ROLE_RHS : ROLE_LHS;
        text_format(evidence, " %s is", terms_of(finding->site, role).name);
    }
    text_format(evidence, " %s", REWRITES[kind].seen);
    if (kind >= WASTE_TRANSPOSED) {
        const char *partner = tally->partners[kind - WASTE_TRANSPOSED];
        text_add(evidence, " ");
        text_add_printable(evidence, partner[0] ? partner : "another site");
    }
}

void advise_rewrite(const Finding *finding, WasteKind kind, Text *evidence, Text *advice) {
    const Site *site = finding->site;
    if (kind == WASTE_UNREAD) {
        advise_unread(site, evidence, advice);
        return;
    }
    add_evidence(finding, kind, evidence);
    const char *example = REWRITES[kind].examples[site_language(site)];
    text_format(advice, "%s%s%s", REWRITES[kind].remedy, example ? ": " : "",
                example ? example : "");
    if (kind == WASTE_ORDER) {
        add_chain(site, advice);
    }
    text_format(advice, ".%s", REWRITES[kind].caveat);
}

static bool is_worth_watching(const Finding *finding) {
    const double least_cost = 0.2;
    const Site *site = finding->site;
    Shape shape = site->shapes.count > 0 ? site->shapes.items[0].shape : (Shape){0};
    return finding->verdict == VERDICT_NONE && is_matrix_by_matrix(site->routine) &&
           finding->cost_share >= least_cost && shape.m >= LEAST_WATCHED_SIDE &&
           shape.n >= LEAST_WATCHED_SIDE && !stack_is_inside_lapack(&site->stack) &&
           site->tally.flops / site->tally.calls >= LEAST_WATCHED_FLOPS;
}

char *hint_at_watching(const Findings *findings) {
    Text hint = {0};
    for (size_t i = 0; i < findings->site_count && hint.length == 0; i++) {
        const Finding *finding = &findings->sites[i];
        Reading reading = reading_of(&finding->site->tally);
        if (is_worth_watching(finding) && !findings->mining->was_watched) {
            text_format(&hint,
                        "The product at %s is costly, and shows no waste. opscope-record --watch "
                        "tells whether all of its result is read.",
                        finding->name);
        } else if (reading.unknown > reading.read && !reading.is_hardly_read) {
            text_format(&hint,
                        "Whether the result at %s is read is unknown: it lived too long, or the "
                        "kernel, another thread or a child may have read it.",
                        finding->name);
        }
    }
    return hint.length > 0 ? text_release(&hint) : NULL;
}
