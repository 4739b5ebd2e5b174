/* The ranking of what to memoize or delta-compute. */
#include "miner/report/headline.h"
#include "miner/report/sections.h"

enum { COSTLIEST_SHOWN = 3 };

static const TableColumn SAVING_COLUMNS[] = {
    RANK_COLUMN,
    {"Share", .gap = 1, .width = 6},
    {"Site", .at = ENTRY_INDENT},
    {"Calls", .shown = SHOWN_ON_PAGES, .width = 1},
    {"Finding", .below = true, .at = ENTRY_INDENT},
};
static const TableLayout SAVINGS = {COLUMNS(SAVING_COLUMNS), .spacing = SPACE_ABOVE_EACH,
                                    .noun = "site", .more_at = ENTRY_INDENT, .more_is_apart = true};

static const TableColumn COST_COLUMNS[] = {
    {"Cost", .width = 11},
    {"Site", .at = ENTRY_INDENT},
    {"Calls", .gap = 2},
    {"FLOPs", .shown = SHOWN_ON_PAGES, .width = 1},
    {"Reusable", .shown = SHOWN_ON_PAGES, .width = 1},
};
static const TableLayout COSTS = {COLUMNS(COST_COLUMNS), .spacing = SPACE_ABOVE, .noun = "site",
                                  .more_at = ENTRY_INDENT};

static bool has_exact_sites(const Findings *findings) {
    return findings->site_count > 0 && findings->sites[0].exact;
}

static void add_exact_total(Prose *line, const Findings *findings) {
    if (findings->exact_savings > 0) {
        prose_take(line, STYLE_GOOD, phrase_cost_headline(findings));
        if (findings->seconds_saved > 0) {
            prose_add(line, STYLE_PLAIN, ": about %s of %s",
                      show_seconds(findings->seconds_saved).text,
                      show_seconds(findings->seconds).text);
        }
        prose_add(line, STYLE_PLAIN, ".");
    } else if (has_exact_sites(findings)) {
        prose_add(line, STYLE_GOOD, "The same FLOPs can be done in less time.");
    } else {
        prose_add(line, STYLE_BOLD, "No exact saving found.");
    }
}

static void add_saving(Document *document, const Finding *finding, size_t place) {
    document_put(document, "%zu.", place);
    prose_add(document_cell(document), finding->exact ? STYLE_GOOD : STYLE_WARNING, "%s",
              show_share(finding->savings).text);
    add_site_name(document_cell(document), finding);
    document_put(document, "%s", show_count(finding->site->tally.calls).text);
    add_advice(document_cell(document), finding);
}

static void add_cost(Document *document, const Finding *finding, const Findings *findings) {
    const Tally *tally = &finding->site->tally;
    document_put(document, "%s", show_share(finding->cost_share).text);
    add_site_name(document_cell(document), finding);
    Prose *calls = document_cell(document);
    prose_add(calls, STYLE_DIM, "%s%s", show_counted(tally->calls, "call").text,
              finding->coverage == 0 && findings->coverage > 0 ? ", only counted" : "");
    if (finding->coverage > 0 && finding_is_open(finding)) {
        prose_add(calls, STYLE_WARNING, ", up to %s may repeat",
                  show_share(finding->reusable_high).text);
    }
    document_put(document, "%s", show_flops((double)tally->flops).text);
    document_put(document, "%s", show_range(finding->reusable_low, finding->reusable_high).text);
}

/* The stretches of the ranking, in its order. */
typedef enum { TIER_EXACT, TIER_APPROXIMATE, TIER_REST, TIER_COUNT } Tier;

static Tier tier_of(const Finding *finding) {
    if (finding->verdict == VERDICT_NONE) {
        return TIER_REST;
    }
    return finding->exact ? TIER_EXACT : TIER_APPROXIMATE;
}

static const char *title_of_rest(const Findings *findings) {
    if (findings->coverage == 0) {
        return "Sites";
    }
    for (size_t i = 0; i < findings->site_count; i++) {
        if (tier_of(&findings->sites[i]) == TIER_REST && finding_is_open(&findings->sites[i])) {
            return "No reuse in the calls that were sampled";
        }
    }
    return "Nothing to reuse";
}

static void add_tier_heading(Document *document, const Findings *findings, Tier tier) {
    static const char *const titles[] = {"Exact savings", "Approximate headroom"};
    static const char *const meanings[] = {"same results for less work",
                                           "only if you accept some error", "their cost"};
    Text hint = {0};
    text_format(&hint, "%s, as a share of all %s", meanings[tier], cost_name(findings));
    document_heading(document, tier == TIER_REST ? title_of_rest(findings) : titles[tier],
                     text_string(&hint));
    text_free(&hint);
}

/* Given how many sites the tiers above it have, returns that with its own. */
static size_t add_tier(Document *document, const Findings *findings, const ReportOptions *options,
                       Tier tier, size_t above) {
    size_t top = top_or(options, DEFAULT_TOP);
    size_t room = top > above ? top - above : 0;
    bool is_widened = tier == TIER_REST && !options->top && room < COSTLIEST_SHOWN;
    double hidden = 0;
    add_tier_heading(document, findings, tier);
    document_table(document, tier == TIER_REST ? &COSTS : &SAVINGS,
                   is_widened ? COSTLIEST_SHOWN : room);
    for (size_t i = 0; i < findings->site_count; i++) {
        const Finding *finding = &findings->sites[i];
        if (tier_of(finding) != tier || !report_picks(options, finding)) {
            continue;
        }
        if (!document_entry(document)) {
            hidden += tier == TIER_REST ? finding->cost_share : finding->savings;
        } else if (tier == TIER_REST) {
            add_cost(document, finding, findings);
        } else {
            add_saving(document, finding, above + document->entries);
        }
    }
    document_end_table(document, " with %s" TOP_SHOWS_MORE, show_share(hidden).text);
    return above + document->entries;
}

void add_reuse(Document *document, const Findings *findings, const ReportOptions *options) {
    bool has_total =
        findings->coverage > 0 && (has_exact_sites(findings) || !has_prediction(findings));
    if (has_total && !options->site && !document->is_page) {
        add_exact_total(document_paragraph(document), findings);
    }
    if (!options->site || document->is_page) {
        size_t above = 0;
        for (Tier tier = 0; tier < TIER_COUNT; tier++) {
            above = add_tier(document, findings, options, tier, above);
        }
    }
    if (options->site) {
        add_site_in_depth(document, findings, options);
    }
}
