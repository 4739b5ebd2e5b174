#include "miner/report/text_parts.h"

#include "miner/base/units.h"

void print_section_title(Terminal *terminal, const char *title, const char *hint) {
    terminal_newline(terminal);
    terminal_print(terminal, STYLE_BOLD, "%s", title);
    terminal_print(terminal, STYLE_DIM, " (%s)", hint);
    terminal_newline(terminal);
}

void print_remark(Terminal *terminal, const char *sentence) {
    terminal_print(terminal, STYLE_PLAIN, "%s", sentence);
    terminal_newline(terminal);
}

void print_omitted(Terminal *terminal, size_t count, size_t top) {
    if (count > top) {
        terminal_print(terminal, STYLE_DIM, "  and %s more; --top N shows more",
                       show_count(count - top).text);
        terminal_newline(terminal);
    }
}

void print_site_name(Terminal *terminal, const Finding *finding) {
    const char *label = finding->site->label;
    terminal_print(terminal, STYLE_BOLD, "%s", finding->name);
    terminal_print(terminal, STYLE_DIM, "  [%s%s%s]", routine_name(finding->site->routine),
                   label[0] ? " " : "", label);
}

static void print_sentence(Terminal *terminal, Style style, const char *sentence, size_t indent) {
    if (sentence[0]) {
        terminal_indent(terminal, indent);
        terminal_print(terminal, style, "%s", sentence);
        terminal_newline(terminal);
    }
}

void print_advice(Terminal *terminal, const Finding *finding, size_t indent) {
    terminal_indent(terminal, indent);
    terminal_print(terminal, STYLE_PLAIN, "%s (%s", verdict_name(finding->verdict),
                   pattern_name(finding->pattern));
    if (finding->estimated) {
        terminal_print(terminal, STYLE_PLAIN, ", estimated, %s reusable",
                       show_range(finding->reusable_low, finding->reusable_high).text);
    }
    terminal_print(terminal, STYLE_PLAIN, "%s): %s", finding->witnessed ? ", witnessed" : "",
                   finding->evidence);
    if (finding->seconds_saved > 0) {
        terminal_print(terminal, STYLE_PLAIN, "; %s at stake",
                       show_seconds(finding->seconds_saved).text);
    }
    terminal_newline(terminal);
    print_sentence(terminal, STYLE_PLAIN, finding->advice, indent);
    print_sentence(terminal, STYLE_WARNING, finding->warning, indent);
}
