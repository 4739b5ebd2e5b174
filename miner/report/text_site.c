#include "miner/report/text_site.h"

#include "core/trace/frame_names.h"
#include "miner/base/units.h"
#include "miner/report/text_structure.h"

#include <inttypes.h>
#include <math.h>

enum { INDENT = 2, VALUE_COLUMN = 14, CURVE_ROWS = 10, BAR_COLUMNS = 40 };

static void start_row(Terminal *terminal, const char *title) {
    terminal_indent(terminal, INDENT);
    terminal_print(terminal, STYLE_DIM, "%s", title);
    terminal_indent(terminal, VALUE_COLUMN);
}

static void print_figures(Terminal *terminal, const Findings *findings, const Finding *finding) {
    const Tally *tally = &finding->site->tally;
    start_row(terminal, "cost");
    terminal_print(terminal, STYLE_PLAIN, "%s call%s, %s, %s: %s of all %s",
                   show_count(tally->calls).text, plural(tally->calls),
                   show_flops((double)tally->flops).text, show_seconds(finding->seconds).text,
                   show_share(finding->cost_share).text, cost_name(findings));
    terminal_newline(terminal);
    start_row(terminal, "reusable");
    terminal_print(terminal, STYLE_PLAIN,
                   "%s of its FLOPs: %s in %s repeat%s, %s in rows and slices",
                   show_range(finding->reusable_low, finding->reusable_high).text,
                   show_flops(tally->repeat_flops).text, show_count(finding->repeats).text,
                   plural(finding->repeats), show_flops(tally_delta_flops(tally)).text);
    terminal_newline(terminal);
    for (WasteKind kind = 0; kind < WASTE_KIND_COUNT; kind++) {
        if (finding->wastes[kind].share > 0) {
            start_row(terminal, "waste");
            terminal_print(terminal, STYLE_PLAIN, "%s of its FLOPs: %s",
                           show_share(finding->wastes[kind].share).text, waste_name(kind));
            terminal_newline(terminal);
        }
    }
    if (finding->repeats_across_processes > 0) {
        start_row(terminal, "elsewhere");
        terminal_print(terminal, STYLE_PLAIN, "another process had made %s of its calls",
                       show_count(finding->repeats_across_processes).text);
        terminal_newline(terminal);
    }
    start_row(terminal, "recur");
    terminal_print(terminal, STYLE_PLAIN, "%s of the calls after the first repeat, or nearly",
                   show_share(finding->recur).text);
    terminal_newline(terminal);
    start_row(terminal, "drift");
    if (isnan(finding->drift)) {
        terminal_print(terminal, STYLE_PLAIN, "unknown: no two calls could be compared");
    } else {
        terminal_print(terminal, STYLE_PLAIN, "%s a call", show_share(finding->drift).text);
    }
    terminal_newline(terminal);
    start_row(terminal, "coverage");
    terminal_print(terminal, STYLE_PLAIN, "%s of its FLOPs were fingerprinted",
                   show_share(finding->coverage).text);
    terminal_newline(terminal);
}

static void print_path(Terminal *terminal, const Stack *stack) {
    terminal_heading(terminal, "Call path, innermost first");
    for (size_t i = 0; i < stack->count; i++) {
        const Frame *frame = &stack->frames[i];
        Style style = frame == stack_headline_frame(stack) ? STYLE_PLAIN : STYLE_DIM;
        terminal_indent(terminal, INDENT);
        terminal_print(terminal, style, "%s%s", frame->function, frame->function[0] ? "  " : "");
        if (frame->line > 0) {
            terminal_print(terminal, style, "%s:%" PRIu64, frame->file, frame->line);
        } else if (frame->offset > 0) {
            terminal_print(terminal, style, "%s+0x%" PRIx64, frame->module, frame->offset);
        } else {
            terminal_print(terminal, style, "%s", frame->module);
        }
        terminal_newline(terminal);
    }
}

static void print_site_shapes(Terminal *terminal, const ShapeCounts *shapes, size_t top) {
    terminal_heading(terminal, "Shapes");
    terminal_print(terminal, STYLE_DIM, "%10s %9s %9s %14s %12s %10s", "m", "k", "n", "calls",
                   "FLOPs", "time");
    terminal_newline(terminal);
    for (size_t i = 0; i < shapes->count && i < top; i++) {
        const CountRecord *row = &shapes->items[i];
        terminal_print(
            terminal, STYLE_PLAIN, "%10" PRIu64 " %9" PRIu64 " %9" PRIu64 " %14s %12s %10s",
            row->shape.m, row->shape.k, row->shape.n, show_count(row->calls).text,
            show_flops((double)row->flops).text, show_seconds((double)row->ns / 1e9).text);
        terminal_newline(terminal);
    }
    if (shapes->count > top) {
        terminal_print(terminal, STYLE_DIM, "  and %s more", show_count(shapes->count - top).text);
        terminal_newline(terminal);
    }
}

static void print_curve(Terminal *terminal, const Site *site) {
    static const char bar[BAR_COLUMNS + 1] = "########################################";
    terminal_heading(terminal, "Cache curve: the calls that an LRU cache of results would answer");
    terminal_print(terminal, STYLE_DIM, "%12s %10s %9s", "size", "results", "hit rate");
    terminal_newline(terminal);
    const CachePoint *previous = NULL;
    for (int row = 1; row <= CURVE_ROWS; row++) {
        const CachePoint *point = cache_curve_reaching(&site->cache, (double)row / CURVE_ROWS);
        if (point != previous) {
            double rate = (double)point->hits / (double)site->tally.fingerprinted_calls;
            terminal_print(terminal, STYLE_PLAIN, "%12s %10s %9s",
                           show_bytes((double)point->size.bytes).text,
                           show_count(point->size.results).text, show_share(rate).text);
            terminal_print(terminal, STYLE_GOOD, "  %.*s", (int)ceil(rate * BAR_COLUMNS), bar);
            terminal_newline(terminal);
        }
        previous = point;
    }
}

static void print_in_depth(Terminal *terminal, const Findings *findings, const Finding *finding,
                           size_t top) {
    const Site *site = finding->site;
    terminal_newline(terminal);
    print_site_name(terminal, finding);
    terminal_newline(terminal);
    print_figures(terminal, findings, finding);
    terminal_heading(terminal, "Pattern");
    if (finding->verdict == VERDICT_NONE) {
        terminal_print(terminal, STYLE_PLAIN, "  none: %s",
                       finding_is_open(finding)
                           ? "the samples show no reuse, and cannot rule it out"
                           : "nothing worth reusing was found");
        terminal_newline(terminal);
    } else {
        print_advice(terminal, finding, INDENT);
    }
    print_path(terminal, &site->stack);
    print_operands(terminal, finding);
    if (site->shapes.count > 0) {
        print_site_shapes(terminal, &site->shapes, top);
    }
    if (site->cache.count > 0) {
        print_curve(terminal, site);
    }
}

void print_sites_in_depth(Terminal *terminal, const Findings *findings,
                          const ReportOptions *options) {
    size_t top = options->top ? options->top : DEFAULT_TOP;
    size_t matches = 0;
    for (size_t i = 0; i < findings->site_count; i++) {
        const Finding *finding = &findings->sites[i];
        if (!report_picks(options, finding)) {
            continue;
        }
        if (matches == 0) {
            print_in_depth(terminal, findings, finding, top);
        } else if (matches <= top) {
            if (matches == 1) {
                terminal_heading(terminal, "Other sites that match");
            }
            terminal_indent(terminal, INDENT);
            print_site_name(terminal, finding);
            terminal_newline(terminal);
        }
        matches++;
    }
}
