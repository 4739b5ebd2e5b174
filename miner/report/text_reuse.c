#include "miner/report/text_reuse.h"

#include "miner/base/units.h"
#include "miner/report/headline.h"

enum { ENTRY_INDENT = 13, COSTLIEST_SHOWN = 3 };

static void print_headline(Terminal *terminal, const Findings *findings) {
    terminal_newline(terminal);
    if (findings->exact_savings > 0) {
        terminal_print(terminal, STYLE_GOOD, "%s%s of the %s can be saved exactly",
                       findings->estimated ? "An estimated " : "",
                       show_share(findings->exact_savings).text, cost_name(findings));
        if (findings->seconds_saved > 0) {
            terminal_print(terminal, STYLE_PLAIN, ": about %s of %s",
                           show_seconds(findings->seconds_saved).text,
                           show_seconds(findings->seconds).text);
        }
        terminal_print(terminal, STYLE_PLAIN, ".");
    } else if (findings->site_count > 0 && findings->sites[0].exact) {
        terminal_print(terminal, STYLE_GOOD, "The same FLOPs can be done in less time.");
    } else {
        terminal_print(terminal, STYLE_BOLD, "No exact saving found.");
    }
    terminal_newline(terminal);
}

/* A stretch of the ranking whose sites have the same kind of verdict. */
typedef struct {
    size_t first, end;
} Tier;

static Tier tier_from(const Findings *findings, size_t first, bool exact) {
    Tier tier = {first, first};
    while (tier.end < findings->site_count && findings->sites[tier.end].exact == exact &&
           findings->sites[tier.end].verdict != VERDICT_NONE) {
        tier.end++;
    }
    return tier;
}

static void print_title(Terminal *terminal, const char *title, const char *meaning,
                        const Findings *findings) {
    terminal_newline(terminal);
    terminal_print(terminal, STYLE_BOLD, "%s", title);
    terminal_print(terminal, STYLE_DIM, " (%s, as a share of all %s)", meaning,
                   cost_name(findings));
    terminal_newline(terminal);
}

static void print_hidden(Terminal *terminal, size_t hidden, double share) {
    if (hidden > 0) {
        terminal_indent(terminal, ENTRY_INDENT);
        terminal_print(terminal, STYLE_DIM, "and %s more site%s with %s; --top N shows more",
                       show_count(hidden).text, plural(hidden), show_share(share).text);
        terminal_newline(terminal);
    }
}

static void print_targets(Terminal *terminal, const Findings *findings, Tier tier, size_t top) {
    double hidden_savings = 0;
    size_t hidden = 0;
    for (size_t i = tier.first; i < tier.end; i++) {
        const Finding *finding = &findings->sites[i];
        if (i >= top) {
            hidden_savings += finding->savings;
            hidden++;
            continue;
        }
        terminal_newline(terminal);
        terminal_print(terminal, STYLE_PLAIN, "%3zu.", i + 1);
        terminal_print(terminal, finding->exact ? STYLE_GOOD : STYLE_WARNING, " %6s",
                       show_share(finding->savings).text);
        terminal_indent(terminal, ENTRY_INDENT);
        print_site_name(terminal, finding);
        terminal_newline(terminal);
        print_advice(terminal, finding, ENTRY_INDENT);
    }
    if (hidden > 0) {
        terminal_newline(terminal);
    }
    print_hidden(terminal, hidden, hidden_savings);
}

static void print_rest(Terminal *terminal, const Findings *findings, size_t first, size_t shown) {
    double hidden_cost = 0;
    size_t hidden = 0;
    terminal_newline(terminal);
    for (size_t i = first; i < findings->site_count; i++) {
        const Finding *finding = &findings->sites[i];
        uint64_t calls = finding->site->tally.calls;
        if (i - first >= shown) {
            hidden_cost += finding->cost_share;
            hidden++;
            continue;
        }
        terminal_print(terminal, STYLE_PLAIN, "%11s", show_share(finding->cost_share).text);
        terminal_indent(terminal, ENTRY_INDENT);
        print_site_name(terminal, finding);
        terminal_print(terminal, STYLE_DIM, "  %s call%s%s", show_count(calls).text, plural(calls),
                       finding->coverage == 0 && findings->coverage > 0 ? ", only counted" : "");
        if (finding->coverage > 0 && finding_is_open(finding)) {
            terminal_print(terminal, STYLE_WARNING, ", up to %s may repeat",
                           show_share(finding->reusable_high).text);
        }
        terminal_newline(terminal);
    }
    print_hidden(terminal, hidden, hidden_cost);
}

static const char *title_of_rest(const Findings *findings, size_t first) {
    if (findings->coverage == 0) {
        return "Sites";
    }
    for (size_t i = first; i < findings->site_count; i++) {
        if (finding_is_open(&findings->sites[i])) {
            return "No reuse in the calls that were sampled";
        }
    }
    return "Nothing to reuse";
}

void print_reuse(Terminal *terminal, const Findings *findings, const ReportOptions *options) {
    size_t top = options->top ? options->top : DEFAULT_TOP;
    Tier exact = tier_from(findings, 0, true);
    Tier approximate = tier_from(findings, exact.end, false);
    if (findings->coverage > 0 && (exact.end > 0 || !has_prediction(findings))) {
        print_headline(terminal, findings);
    }
    if (exact.end > 0) {
        print_title(terminal, "Exact savings", "same results for less work", findings);
        print_targets(terminal, findings, exact, top);
    }
    if (approximate.end > approximate.first) {
        print_title(terminal, "Approximate headroom", "only if you accept some error", findings);
        print_targets(terminal, findings, approximate, top);
    }
    if (approximate.end < findings->site_count) {
        size_t room = top > approximate.end ? top - approximate.end : 0;
        print_title(terminal, title_of_rest(findings, approximate.end), "their cost", findings);
        print_rest(terminal, findings, approximate.end,
                   options->top || room > COSTLIEST_SHOWN ? room : COSTLIEST_SHOWN);
    }
}
