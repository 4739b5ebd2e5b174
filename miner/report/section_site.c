/* One site in depth: figures, pattern, call path, shapes and cache curve. */
#include "core/trace/frame_names.h"
#include "miner/report/sections.h"

#include <inttypes.h>

enum { CURVE_ROWS = 10, BAR_COLUMNS = 40 };

static const TableColumn FIGURE_COLUMNS[] = {{"Figure", .style = STYLE_DIM, .at = INDENT},
                                             {"Value", .at = 14}};
static const TableLayout FIGURES = {COLUMNS(FIGURE_COLUMNS)};

static const TableColumn LIST_COLUMNS[] = {{.at = INDENT}};
static const TableLayout LIST = {COLUMNS(LIST_COLUMNS)};

static const TableColumn SHAPE_COLUMNS[] = {
    {"m", .width = 10},
    {"k", .gap = 1, .width = 9},
    {"n", .gap = 1, .width = 9},
    {"calls", .gap = 1, .width = 14},
    {"FLOPs", .gap = 1, .width = 12},
    {"time", .gap = 1, .width = 10},
};
static const TableLayout SHAPES = {COLUMNS(SHAPE_COLUMNS), .has_header = true, .more_at = INDENT};

static const TableColumn CURVE_COLUMNS[] = {
    {"size", .width = 12},
    {"results", .gap = 1, .width = 10},
    {"hit rate", .gap = 1, .width = 9},
    {.style = STYLE_GOOD, .shown = SHOWN_IN_TERMINALS, .gap = 2},
};
static const TableLayout CURVE = {COLUMNS(CURVE_COLUMNS), .has_header = true};

static Document *figure(Document *document, const char *name) {
    document_put(document, "%s", name);
    return document;
}

static void add_figures(Document *document, const Findings *findings, const Finding *finding) {
    const Tally *tally = &finding->site->tally;
    document_table(document, &FIGURES, SIZE_MAX);
    document_put(figure(document, "cost"), "%s, %s, %s: %s of all %s",
                 show_counted(tally->calls, "call").text, show_flops((double)tally->flops).text,
                 show_seconds(finding->seconds).text, show_share(finding->cost_share).text,
                 cost_name(findings));
    document_put(figure(document, "reusable"), "%s of its FLOPs: %s in %s, %s in rows and slices",
                 show_range(finding->reusable_low, finding->reusable_high).text,
                 show_flops(tally->repeat_flops).text,
                 show_counted(finding->repeats, "repeat").text,
                 show_flops(tally_delta_flops(tally)).text);
    for (KindId kind = 0; kind < KIND_COUNT; kind++) {
        if (finding->wastes[kind].share > 0) {
            document_put(figure(document, "waste"), "%s of its FLOPs: %s",
                         show_share(finding->wastes[kind].share).text, KINDS[kind].name);
        }
    }
    if (finding->repeats_across_processes > 0) {
        document_put(figure(document, "elsewhere"), "another process had made %s of its calls",
                     show_count(finding->repeats_across_processes).text);
    }
    document_put(figure(document, "recur"), "%s of the calls after the first repeat, or nearly",
                 show_share(finding->recur).text);
    if (isnan(finding->drift)) {
        document_put(figure(document, "drift"), "unknown: no two calls could be compared");
    } else {
        document_put(figure(document, "drift"), "%s a call", show_share(finding->drift).text);
    }
    document_put(figure(document, "coverage"), "%s of its FLOPs were fingerprinted",
                 show_share(finding->coverage).text);
}

static void add_pattern(Document *document, const Finding *finding) {
    document_heading(document, "Pattern", NULL);
    document_table(document, &LIST, SIZE_MAX);
    if (finding->verdict == VERDICT_NONE) {
        document_put(document, "none: %s",
                     finding_is_open(finding) ? "the samples show no reuse, and cannot rule it out"
                                              : "nothing worth reusing was found");
    } else {
        add_advice(document_cell(document), finding);
    }
}

static void add_path(Document *document, const Stack *stack) {
    document_heading(document, "Call path, innermost first", NULL);
    document_table(document, &LIST, SIZE_MAX);
    for (size_t i = 0; i < stack->count; i++) {
        const Frame *frame = &stack->frames[i];
        Style style = frame == stack_headline_frame(stack) ? STYLE_PLAIN : STYLE_DIM;
        Prose *line = document_cell(document);
        prose_add(line, style, "%s%s", frame->function, frame->function[0] ? "  " : "");
        if (frame->line > 0) {
            prose_add(line, style, "%s:%" PRIu64, frame->file, frame->line);
        } else if (frame->offset > 0) {
            prose_add(line, style, "%s+0x%" PRIx64, frame->module, frame->offset);
        } else {
            prose_add(line, style, "%s", frame->module);
        }
    }
}

static void add_site_shapes(Document *document, const ShapeCounts *shapes, size_t top) {
    document_heading(document, "Shapes", NULL);
    document_table(document, &SHAPES, top);
    for (size_t i = 0; i < shapes->count; i++) {
        if (document_entry(document)) {
            add_shape_cells(document, &shapes->items[i]);
            document_put(document, "%s", show_seconds((double)shapes->items[i].ns / 1e9).text);
        }
    }
    document_end_table(document, "%s", "");
}

static void add_curve(Document *document, const Site *site) {
    static const char bar[BAR_COLUMNS + 1] = "########################################";
    document_heading(document, "Cache curve: the calls that an LRU cache of results would answer",
                     NULL);
    document_table(document, &CURVE, SIZE_MAX);
    const CachePoint *previous = NULL;
    for (int row = 1; row <= CURVE_ROWS; row++) {
        const CachePoint *point = cache_curve_reaching(&site->cache, (double)row / CURVE_ROWS);
        if (point != previous) {
            double rate = (double)point->hits / (double)site->tally.fingerprinted_calls;
            document_put(document, "%s", show_bytes((double)point->size.bytes).text);
            document_put(document, "%s", show_count(point->size.results).text);
            document_put(document, "%s", show_share(rate).text);
            document_put(document, "%.*s", (int)ceil(rate * BAR_COLUMNS), bar);
        }
        previous = point;
    }
}

static void add_other_matches(Document *document, const Findings *findings,
                              const ReportOptions *options, size_t first) {
    document_heading(document, "Other sites that match", NULL);
    size_t top = top_or(options, DEFAULT_TOP);
    document_table(document, &LIST, top);
    for (size_t i = first; i < findings->site_count && document->entries < top; i++) {
        if (report_picks(options, &findings->sites[i]) && document_entry(document)) {
            add_site_name(document_cell(document), &findings->sites[i]);
        }
    }
    document_end_table(document, TOP_SHOWS_MORE);
}

void add_site_in_depth(Document *document, const Findings *findings, const ReportOptions *options) {
    size_t first = 0;
    while (first < findings->site_count && !report_picks(options, &findings->sites[first])) {
        first++;
    }
    if (first == findings->site_count) {
        return;
    }
    const Finding *finding = &findings->sites[first];
    add_site_name(document_paragraph(document), finding);
    add_figures(document, findings, finding);
    add_pattern(document, finding);
    add_path(document, &finding->site->stack);
    add_operands(document, finding);
    add_site_shapes(document, &finding->site->shapes, top_or(options, DEFAULT_TOP));
    if (finding->site->cache.count > 0) {
        add_curve(document, finding->site);
    }
    add_other_matches(document, findings, options, first + 1);
}
