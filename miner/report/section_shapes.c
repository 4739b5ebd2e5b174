/* The hot shapes, and what limits the speed of each. */
#include "miner/findings/hot_shapes.h"
#include "miner/report/sections.h"

#include <stdlib.h>

static const TableColumn SHAPE_COLUMNS[] = {
    {"cost", .width = 6},
    {"routine", .gap = 1, .width = -7},
    {"m", .width = 6},
    {"k", .gap = 1, .width = 6},
    {"n", .gap = 1, .width = 6},
    {"calls", .gap = 1, .width = 11},
    {"FLOPs", .gap = 1, .width = 11},
    {"time", .gap = 1, .width = 9},
    {"GFLOP/s", .gap = 1, .width = 8},
    {"intensity", .gap = 1, .width = 9},
    {"bound", .gap = 2},
};
static const TableLayout SHAPES = {
    COLUMNS(SHAPE_COLUMNS), .has_header = true, .spacing = SPACE_ABOVE, .more_at = INDENT,
    .if_empty = "The input has no shapes: it is a summary, or no call did work."};

static void add_rate(Document *document, double rate) {
    document_put(document, isnan(rate) ? "-" : "%.*f", rate < 10 ? 2 : 1, rate);
}

static void add_shape(Document *document, const HotShape *hot) {
    document_put(document, "%s", show_share(hot->cost_share).text);
    document_put(document, "%s", routine_name(hot->routine));
    add_shape_cells(document, &hot->sum);
    document_put(document, "%s", isnan(hot->gflops) ? "-" : show_seconds(hot->seconds).text);
    add_rate(document, hot->gflops);
    add_rate(document, hot->intensity);
    prose_add(document_cell(document), hot->memory_bound ? STYLE_WARNING : STYLE_PLAIN, "%s",
              bound_name(hot));
}

void add_shapes(Document *document, const Findings *findings, const ReportOptions *options) {
    HotShapes shapes = hot_shapes(findings, options->site);
    document_heading(document, "Hot shapes", "lhs is m by k, and rhs has n columns");
    document_table(document, &SHAPES, top_or(options, DEFAULT_TOP));
    for (size_t i = 0; i < shapes.count; i++) {
        if (document_entry(document)) {
            add_shape(document, &shapes.items[i]);
        }
    }
    document_end_table(document, TOP_SHOWS_MORE);
    if (shapes.count > 0) {
        prose_add(document_paragraph(document), STYLE_DIM,
                  "Arithmetic intensity is FLOPs per byte of operands. A shape is memory-bound "
                  "below the ridge of %g and compute-bound from there on; --ridge X sets your "
                  "machine's peak FLOP/s over bytes/s.",
                  findings->mining->options.ridge);
    }
    free(shapes.items);
}
