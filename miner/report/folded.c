/* Folded stacks, as speedscope and flamegraph.pl read them: a line for each site. */
#include "core/trace/frame_names.h"
#include "miner/advice/report_notes.h"
#include "miner/report/report.h"

/* The format has no escape for its separator. */
static void end_frame(Text *stacks, size_t start, const char *ending) {
    for (size_t i = start; i < stacks->length; i++) {
        stacks->data[i] = stacks->data[i] == ';' ? ',' : stacks->data[i];
    }
    text_add(stacks, ending);
}

static void add_stack(Text *stacks, const Site *site, Total weight) {
    for (size_t i = site->stack.count; i-- > 0;) {
        size_t start = stacks->length;
        frame_add_name(&site->stack.frames[i], stacks);
        end_frame(stacks, start, ";");
    }
    size_t start = stacks->length;
    text_add(stacks, routine_name(site->routine));
    if (site->label[0]) {
        /* The bracket keeps a label that ends in a number from being read as a weight. */
        text_add(stacks, " [");
        text_add_printable(stacks, site->label);
        text_add(stacks, "]");
    }
    end_frame(stacks, start, " ");
    text_format(stacks, "%s\n", total_digits(weight).text);
}

void render_folded(const Findings *findings, const ReportOptions *options, FILE *out) {
    bool by_time = findings->mining->options.cost == COST_TIME;
    Text stacks = {0};
    size_t shown = 0;
    for (size_t i = 0; i < findings->site_count && shown < top_or(options, SIZE_MAX); i++) {
        const Site *site = findings->sites[i].site;
        Total weight = by_time ? site->tally.ns : site->tally.flops;
        if (weight > 0 && report_picks(options, &findings->sites[i])) {
            add_stack(&stacks, site, weight);
            shown++;
        }
    }
    write_text(&stacks, out);
    print_notes_aside(report_notes(findings, true));
}
