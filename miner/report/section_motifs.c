/* Sequences of calls that repeat, and neighbours that could be one product. */
#include "miner/report/sections.h"

enum { SITES_SHOWN = 4 };

static const TableColumn MOTIF_COLUMNS[] = {
    RANK_COLUMN,
    {"Cost", .gap = 1, .width = 6},
    {"Motif", .at = ENTRY_INDENT},
    {.below = true, .at = ENTRY_INDENT},
    {.style = STYLE_DIM, .shown = SHOWN_IN_TERMINALS, .below = true, .at = ENTRY_INDENT},
    {"Sites", .at = ENTRY_INDENT + 3},
};
static const TableLayout MOTIFS = {COLUMNS(MOTIF_COLUMNS), .spacing = SPACE_ABOVE_EACH,
                                   .if_empty = "None found.", .more_at = INDENT};

static void add_sites(Prose *cell, const MotifFinding *found) {
    size_t count = found->motif->site_count;
    for (size_t i = 0; i < count && i < SITES_SHOWN; i++) {
        if (i > 0) {
            prose_break(cell);
        }
        add_site_name(cell, found->sites[i]);
    }
    if (count > SITES_SHOWN) {
        prose_add(cell, STYLE_DIM, "  and %s%zu more", count == MOST_MOTIF_SITES ? "at least " : "",
                  count - SITES_SHOWN);
    }
}

static void add_motif(Document *document, const MotifFinding *found) {
    const Motif *motif = found->motif;
    document_put(document, "%zu.", document->entries);
    document_put(document, "%s", show_share(found->cost_share).text);
    Prose *cell = document_cell(document);
    prose_add(cell, STYLE_BOLD, "%s of %s, %s%s time%s", motif_kind_name(motif->kind),
              show_counted(motif->length, "call").text, motif->estimated ? "an estimated " : "",
              show_count(found->count).text, plural(found->count));
    prose_add(cell, STYLE_PLAIN, ": %s", show_flops((double)found->flops).text);
    if (found->seconds > 0) {
        prose_add(cell, STYLE_PLAIN, " in %s", show_seconds(found->seconds).text);
    }
    document_put(document, "%s", found->description);
    document_put(document, "at");
    add_sites(document_cell(document), found);
}

static void add_ranking(Document *document, const Findings *findings, const ReportOptions *options,
                        MotifKind kind) {
    document_table(document, &MOTIFS, top_or(options, DEFAULT_TOP));
    for (size_t i = 0; i < findings->motif_count; i++) {
        const MotifFinding *found = &findings->motifs[i];
        if (found->motif->kind == kind &&
            any_finding_matches(found->sites, found->motif->site_count, options->site) &&
            document_entry(document)) {
            add_motif(document, found);
        }
    }
    document_end_table(document, TOP_SHOWS_MORE);
}

void add_motifs(Document *document, const Findings *findings, const ReportOptions *options) {
    if (findings->coverage == 0) {
        document_heading(document, "Motifs", NULL);
        prose_add(document_sentence(document), STYLE_PLAIN,
                  "The order of calls is unknown, as they were only counted.");
        return;
    }
    document_heading(document, "Motifs: repeating sequences",
                     "a layer or an iteration, by cost share; shapes are m x k x n");
    add_ranking(document, findings, options, MOTIF_SEQUENCE);
    document_heading(document, "Motifs: neighbours that share an operand",
                     "merge them unless one needs another's result");
    add_ranking(document, findings, options, MOTIF_SHARED_OPERAND);
}
