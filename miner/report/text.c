#include "miner/report/text.h"

#include "miner/base/units.h"
#include "miner/report/edit_list.h"
#include "miner/report/headline.h"
#include "miner/report/served.h"
#include "miner/report/text_motifs.h"
#include "miner/report/text_reuse.h"
#include "miner/report/text_shapes.h"
#include "miner/report/text_site.h"
#include "miner/report/text_structure.h"
#include "miner/run/launch.h"

enum { MOST_LISTED = 3 };

static void print_list(Terminal *terminal, const char *lead, const StringSet *paths) {
    for (size_t i = 0; i < paths->count && i < MOST_LISTED; i++) {
        terminal_print(terminal, STYLE_DIM, "%s%s", i ? ", " : lead, base_name(paths->items[i]));
    }
    if (paths->count > MOST_LISTED) {
        terminal_print(terminal, STYLE_DIM, " and %zu more", paths->count - MOST_LISTED);
    }
}

static void print_totals(Terminal *terminal, const Findings *findings) {
    const Mining *mining = findings->mining;
    terminal_print(terminal, STYLE_BOLD, "%s BLAS call%s at %s site%s: %s",
                   show_count(findings->calls).text, plural(findings->calls),
                   show_count(findings->site_count).text, plural(findings->site_count),
                   show_flops((double)findings->flops).text);
    if (findings->seconds > 0) {
        terminal_print(terminal, STYLE_BOLD, " in %s", show_seconds(findings->seconds).text);
    }
    terminal_newline(terminal);
    print_list(terminal, "From ", &mining->inputs);
    print_list(terminal, ": ", &mining->programs);
    if (mining->processes > 1) {
        terminal_print(terminal, STYLE_DIM, " in %s processes", show_count(mining->processes).text);
    }
    print_list(terminal, " on ", &mining->libraries);
    terminal_newline(terminal);
}

static void print_notes(Terminal *terminal, const Findings *findings) {
    for (size_t i = 0; i < findings->notes.count; i++) {
        if (i == 0) {
            terminal_newline(terminal);
        }
        terminal_print(terminal, STYLE_WARNING, "!");
        terminal_indent(terminal, 2);
        terminal_print(terminal, STYLE_WARNING, "%s", findings->notes.items[i]);
        terminal_newline(terminal);
    }
}

static void print_prediction(Terminal *terminal, const Findings *findings) {
    Text text = {0};
    add_headline(&text, findings);
    terminal_print(terminal, promises_much(findings) ? STYLE_GOOD : STYLE_BOLD, "%s.",
                   text_string(&text));
    terminal_newline(terminal);
    text_truncate(&text, 0);
    add_prediction(&text, findings);
    print_remark(terminal, text_string(&text));
    terminal_newline(terminal);
    text_free(&text);
}

void print_preamble(Terminal *terminal, const Findings *findings) {
    print_totals(terminal, findings);
    print_notes(terminal, findings);
}

void print_topic(Terminal *terminal, const Findings *findings, const ReportOptions *options) {
    TextSection *const sections[TOPIC_ALL] = {
        [TOPIC_REUSE] = options->site ? print_sites_in_depth : print_reuse,
        [TOPIC_STRUCTURE] = print_structure,
        [TOPIC_SHAPES] = print_shapes,
        [TOPIC_MOTIFS] = print_motifs,
    };
    for (Topic topic = 0; topic < TOPIC_ALL; topic++) {
        if (options->topic == topic || options->topic == TOPIC_ALL) {
            sections[topic](terminal, findings, options);
        }
    }
    if (options->topic == TOPIC_REUSE && !options->site) {
        print_structure_briefly(terminal, findings, options);
    }
}

void render_text(const Findings *findings, const ReportOptions *options, FILE *out) {
    Terminal terminal = {.out = out, .colour = options->colour};
    bool is_overview =
        (options->topic == TOPIC_REUSE || options->topic == TOPIC_ALL) && !options->site;
    if (is_overview && has_prediction(findings)) {
        print_prediction(&terminal, findings);
    }
    print_preamble(&terminal, findings);
    if (is_overview) {
        print_edits(&terminal, findings, options);
        print_served(&terminal, findings);
    }
    if (findings->calls == 0) {
        (void)fprintf(out, "\n%s", NOTHING_RECORDED_CAUSES);
    } else {
        print_topic(&terminal, findings, options);
    }
}
