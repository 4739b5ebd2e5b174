#include "miner/report/text_shapes.h"

#include "miner/base/units.h"
#include "miner/findings/hot_shapes.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void print_shape(Terminal *terminal, const HotShape *hot) {
    Shape shape = hot->sum.shape;
    terminal_print(terminal, STYLE_PLAIN, "%6s %-6s %6" PRIu64 " %6" PRIu64 " %6" PRIu64,
                   show_share(hot->cost_share).text, routine_name(hot->routine), shape.m, shape.k,
                   shape.n);
    terminal_print(terminal, STYLE_PLAIN, " %11s %11s", show_count(hot->sum.calls).text,
                   show_flops((double)hot->sum.flops).text);
    if (isnan(hot->gflops)) {
        terminal_print(terminal, STYLE_PLAIN, " %9s %8s", "-", "-");
    } else {
        terminal_print(terminal, STYLE_PLAIN, " %9s %8.*f", show_seconds(hot->seconds).text,
                       hot->gflops < 10 ? 2 : 1, hot->gflops);
    }
    terminal_print(terminal, STYLE_PLAIN, " %9.*f", hot->intensity < 10 ? 2 : 1, hot->intensity);
    terminal_print(terminal, hot->memory_bound ? STYLE_WARNING : STYLE_PLAIN, "  %s",
                   bound_name(hot));
    terminal_newline(terminal);
}

void print_shapes(Terminal *terminal, const Findings *findings, const ReportOptions *options) {
    HotShapes shapes = hot_shapes(findings, options->site);
    size_t top = options->top ? options->top : DEFAULT_TOP;
    print_section_title(terminal, "Hot shapes", "lhs is m by k, and rhs has n columns");
    terminal_newline(terminal);
    if (shapes.count == 0) {
        print_remark(terminal, "The input has no shapes: it is a summary, or no call did work.");
        free(shapes.items);
        return;
    }
    terminal_print(terminal, STYLE_DIM, "%6s %-7s%6s %6s %6s %11s %11s %9s %8s %9s  %s", "cost",
                   "routine", "m", "k", "n", "calls", "FLOPs", "time", "GFLOP/s", "intensity",
                   "bound");
    terminal_newline(terminal);
    for (size_t i = 0; i < shapes.count && i < top; i++) {
        print_shape(terminal, &shapes.items[i]);
    }
    print_omitted(terminal, shapes.count, top);
    terminal_newline(terminal);
    terminal_print(terminal, STYLE_DIM,
                   "Arithmetic intensity is FLOPs per byte of operands. A shape is memory-bound "
                   "below the ridge of %g and compute-bound from there on; --ridge X sets your "
                   "machine's peak FLOP/s over bytes/s.",
                   findings->mining->options.ridge);
    terminal_newline(terminal);
    free(shapes.items);
}
