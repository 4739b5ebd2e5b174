/* Where the time went: the user's lines, and the rest. */
#include "miner/report/sections.h"

#include <inttypes.h>

enum { DEFAULT_LINES = 6 };

static const TableColumn COLUMNS_WITH_TIME[] = {
    {"Share", .gap = INDENT, .width = 5},
    {"Line", .gap = 2, .width = -4, .fits = true},
    {"Routine", .gap = 2, .width = -7},
    {"Typical shape", .gap = 2, .width = -13, .fits = true},
    {"Calls", .gap = 2, .width = 5, .fits = true},
    {"Time", .gap = 2, .width = 4, .fits = true},
    {"GFLOP/s", .gap = 2, .width = 7},
};
static const TableLayout WITH_TIME = {COLUMNS(COLUMNS_WITH_TIME), .has_header = true};
static const TableLayout WITHOUT_TIME = {
    .columns = COLUMNS_WITH_TIME, .column_count = 5, .has_header = true};

/* A solve's right-hand sides are left out, as a vector is. */
static void add_shape(Document *document, const Site *site) {
    Prose *cell = document_cell(document);
    const CountRecord *calls = site->shapes.items;
    if (site->shapes.count == 0 || calls->shape.m == 0) {
        return;
    }
    prose_add(cell, STYLE_PLAIN, "%s", show_side(calls, 0).text);
    if (traits_of(site->routine)->level != 1) {
        prose_add(cell, STYLE_PLAIN, " x %s", show_side(calls, 1).text);
    }
    if (is_product(site->routine) && calls->shape.n > 1) {
        prose_add(cell, STYLE_PLAIN, " x %s", show_side(calls, 2).text);
    }
}

/* Sums have no site. */
static void add_row(Document *document, const HotLine *line, const char *name, bool has_time) {
    const Site *site = line->costliest ? line->costliest->site : NULL;
    document_put(document, "%s", show_share(line->share).text);
    if (site) {
        add_line_name(document_cell(document), line->frame);
        document_put(document, "%s", routine_name(site->routine));
        add_shape(document, site);
    } else {
        document_put(document, "%s", name);
        document_cell(document);
        document_cell(document);
    }
    document_put(document, "%s", line->calls > 0 ? show_count(line->calls).text : "");
    if (has_time) {
        double rate = ratio((double)line->flops / 1e9, line->seconds);
        document_put(document, "%s", show_seconds(line->seconds).text);
        Prose *cell = document_cell(document);
        if (site && rate > 0) {
            prose_add(cell, STYLE_PLAIN, "%.*f", (rate < 1) + (rate < 10), rate);
        }
    }
}

/* The costliest line shows however small it is, to say that there is no larger one. */
static size_t count_shown(const Findings *findings, size_t most) {
    size_t count = 1;
    while (count < findings->hot_line_count && count < most &&
           findings->hot_lines[count].share >= LEAST_SHOWN_SHARE) {
        count++;
    }
    return count;
}

void add_hot_lines(Document *document, const Findings *findings, const ReportOptions *options) {
    const Program *program = &findings->program;
    bool has_clocks = !isnan(program->seconds);
    bool has_time = findings->seconds > 0 || has_clocks;
    size_t shown = count_shown(findings, top_or(options, DEFAULT_LINES));
    const double least_visible = 0.001;
    bool lists_lines = findings->hot_line_count > 0 && findings->hot_lines->share >= least_visible;
    if (!lists_lines && !has_clocks) {
        return;
    }
    bool is_of_time = has_clocks || findings->mining->options.cost == COST_TIME;
    document_heading(document, is_of_time ? "Where the time went" : "Where the FLOPs went", NULL);
    document_table(document, has_time ? &WITH_TIME : &WITHOUT_TIME, SIZE_MAX);
    HotLine others = {0};
    for (size_t i = 0; i < findings->hot_line_count; i++) {
        const HotLine *line = &findings->hot_lines[i];
        if (lists_lines && i < shown) {
            add_row(document, line, NULL, has_time);
        } else {
            others.calls += line->calls;
            others.seconds += line->seconds;
            others.share += line->share;
        }
    }
    if (others.share >= least_visible) {
        add_row(document, &others, "other calls", has_time);
    }
    double rest = 1 - program->seen_share;
    if (has_clocks && rest >= least_visible) {
        add_row(document, &(HotLine){.share = rest, .seconds = rest * program->seconds}, "the rest",
                true);
    }
}
