#include "miner/report/text_motifs.h"

#include "miner/base/units.h"
#include "miner/findings/rankings.h"

enum { ENTRY_INDENT = 13, SITES_SHOWN = 4 };

static void print_sites(Terminal *terminal, const MotifFinding *found) {
    size_t count = found->motif->site_count;
    for (size_t i = 0; i < count && i < SITES_SHOWN; i++) {
        terminal_indent(terminal, ENTRY_INDENT);
        terminal_print(terminal, STYLE_DIM, "%s", i == 0 ? "at" : "");
        terminal_indent(terminal, ENTRY_INDENT + 3);
        print_site_name(terminal, found->sites[i]);
        if (i + 1 == SITES_SHOWN && count > SITES_SHOWN) {
            terminal_print(terminal, STYLE_DIM, "  and %s%zu more",
                           count == MOST_MOTIF_SITES ? "at least " : "", count - SITES_SHOWN);
        }
        terminal_newline(terminal);
    }
}

static void print_motif(Terminal *terminal, const MotifFinding *found, size_t place) {
    const Motif *motif = found->motif;
    terminal_newline(terminal);
    terminal_print(terminal, STYLE_PLAIN, "%3zu. %6s", place, show_share(found->cost_share).text);
    terminal_indent(terminal, ENTRY_INDENT);
    terminal_print(terminal, STYLE_BOLD, "%s of %s call%s, %s%s time%s",
                   motif_kind_name(motif->kind), show_count(motif->length).text,
                   plural(motif->length), motif->estimated ? "an estimated " : "",
                   show_count(found->count).text, plural(found->count));
    terminal_print(terminal, STYLE_PLAIN, ": %s", show_flops((double)found->flops).text);
    if (found->seconds > 0) {
        terminal_print(terminal, STYLE_PLAIN, " in %s", show_seconds(found->seconds).text);
    }
    terminal_newline(terminal);
    terminal_indent(terminal, ENTRY_INDENT);
    terminal_print(terminal, STYLE_PLAIN, "%s", found->description);
    terminal_newline(terminal);
    print_sites(terminal, found);
}

static void print_kind(Terminal *terminal, const Findings *findings, const ReportOptions *options,
                       MotifKind kind) {
    size_t top = options->top ? options->top : DEFAULT_TOP;
    size_t met = 0;
    for (size_t i = 0; i < findings->motif_count; i++) {
        const MotifFinding *found = &findings->motifs[i];
        if (found->motif->kind == kind && motif_matches(found, options->site) && met++ < top) {
            print_motif(terminal, found, met);
        }
    }
    if (met == 0) {
        terminal_newline(terminal);
        print_remark(terminal, "None found.");
    }
    print_omitted(terminal, met, top);
}

void print_motifs(Terminal *terminal, const Findings *findings, const ReportOptions *options) {
    if (findings->coverage == 0) {
        terminal_heading(terminal, "Motifs");
        print_remark(terminal, "The order of calls is unknown, as they were only counted.");
        return;
    }
    print_section_title(terminal, "Motifs: repeating sequences",
                        "a layer or an iteration, by cost share; shapes are m x k x n");
    print_kind(terminal, findings, options, MOTIF_SEQUENCE);
    print_section_title(terminal, "Motifs: neighbours that share an operand",
                        "merge them unless one needs another's result");
    print_kind(terminal, findings, options, MOTIF_SHARED_OPERAND);
}
