/* The figures in advice on the kinds that a Tally counts as waste. */
#include "miner/advice/explanation.h"
#include "miner/advice/phrasebooks.h"
#include "miner/analysis/flow/chain.h"
#include "miner/analysis/flow/unread.h"
#include "miner/base/units.h"

void explain_flops(Advice *advice) {
    text_format(&advice->evidence, "%s of its FLOPs %s",
                show_share(advice->finding->wastes[advice->kind].share).text, advice->seen);
}

static void add_calls(Advice *advice) {
    const Finding *finding = advice->finding;
    uint64_t working = tally_working_calls(&finding->site->tally);
    uint64_t calls = count_of(fmin(finding->wastes[advice->kind].calls, (double)working));
    if (working == 1) {
        text_add(&advice->evidence, "all of its calls");
        return;
    }
    text_format(&advice->evidence, "%s%s of %s", finding->coverage < 1 ? "about " : "",
                show_count(calls).text, show_counted(working, "call").text);
}

void explain_calls(Advice *advice) {
    add_calls(advice);
    text_format(&advice->evidence, " %s", advice->seen);
}

/* The trace does not tell whether a complex factor is conjugated. */
void explain_symmetric(Advice *advice) {
    explain_calls(advice);
    if (is_complex(advice->finding->site->routine.precision)) {
        text_add(&advice->evidence, ", conjugated or not");
        text_truncate(&advice->remedy, 0);
        text_add(&advice->remedy,
                 "One triangle of the result gives the other. BLAS's herk computes "
                 "that alone for a conjugate transpose, and syrk for a plain one");
    }
}

void explain_factor(Advice *advice) {
    const Site *site = advice->finding->site;
    const uint64_t *calls = site->tally.special_calls;
    Role role = calls[ROLE_RHS] > calls[ROLE_LHS] ? ROLE_RHS : ROLE_LHS;
    text_add(&advice->evidence, "in ");
    add_calls(advice);
    text_format(&advice->evidence, " %s is %s", terms_of(site, role).name, advice->seen);
}

void explain_pair(Advice *advice) {
    const Tally *tally = &advice->finding->site->tally;
    const char *partner = tally->partners[advice->kind - KIND_TRANSPOSED];
    explain_calls(advice);
    text_add(&advice->evidence, " ");
    text_add_printable(&advice->evidence, partner[0] ? partner : "another site");
}

void explain_chain(Advice *advice) {
    const Site *site = advice->finding->site;
    Chain chain = chain_decode(site->tally.chain);
    explain_pair(advice);
    for (size_t i = 0; i < chain.count; i++) {
        text_format(&advice->remedy, "%s%c (%s by %s)",
                    i == 0 ? ": with " : (i + 1 < chain.count ? ", " : " and "), (char)('A' + i),
                    show_count(chain.sizes[i]).text, show_count(chain.sizes[i + 1]).text);
    }
    if (chain.count > 0) {
        text_add(&advice->remedy, ", compute ");
        chain_add_best_order(&chain, phrasebook_of(site)->times, &advice->remedy);
    }
}

/* Returns whether it could name the parts that are read. */
static bool add_what_is_read(const Reading *reading, Text *evidence) {
    static const char *const parts[PLACE_COUNT] = {NULL,
                                                   "the diagonal",
                                                   "the last row",
                                                   "the first row",
                                                   "the last column",
                                                   "the first column"};
    size_t named = 0;
    for (WatchPlace place = PLACE_DIAGONAL; place < PLACE_COUNT && reading->read == 0; place++) {
        if (reading->is_read[place]) {
            text_format(evidence, "%s%s", named++ ? " and " : "only ", parts[place]);
        }
    }
    if (named > 0) {
        text_format(evidence, " of its result seem%s to be read", named == 1 ? "s" : "");
    } else if (reading->read > 0) {
        text_format(evidence, "about %s of its result is read",
                    show_share(ratio((double)reading->read, (double)reading->watched)).text);
    } else {
        text_add(evidence, "little or nothing of its result is read");
    }
    return named > 0;
}

void explain_unread(Advice *advice) {
    const Site *site = advice->finding->site;
    Reading reading = reading_of(&site->tally);
    bool is_named = add_what_is_read(&reading, &advice->evidence);
    text_format(&advice->evidence,
                ": %s of %s %swatched elements were, so at most %s of it is, with %s confidence",
                show_count(reading.read).text, show_count(reading.watched).text,
                is_named ? "other " : "", show_share(reading.most_read).text,
                show_share(UNREAD_CONFIDENCE).text);
    if (is_named) {
        text_format(&advice->remedy, ": %s",
                    reading.is_read[PLACE_DIAGONAL]
                        ? phrasebook_of(site)->diagonal
                        : "take that row of the left factor, or that column of the "
                          "right one, before the product");
    }
}
