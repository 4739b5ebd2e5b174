#include "miner/base/terminal.h"
#include "miner/check/outputs.h"
#include "miner/report/text_parts.h"

#include <stdlib.h>

enum { INDENT = 2, SENTENCE_COLUMN = 13, CAUSE_COLUMN = 15 };

static const Style STATUS_STYLES[] = {STYLE_GOOD, STYLE_BAD, STYLE_WARNING};

/* Frees the phrase. */
static void print_phrase(Terminal *terminal, Style style, size_t indent, char *phrase) {
    if (phrase[0]) {
        terminal_indent(terminal, indent);
        terminal_print(terminal, style, "%s", phrase);
        terminal_newline(terminal);
    }
    free(phrase);
}

static void print_warnings(Terminal *terminal, const StringSet *sentences) {
    if (sentences->count > 0) {
        terminal_newline(terminal);
    }
    for (size_t i = 0; i < sentences->count; i++) {
        terminal_print(terminal, STYLE_WARNING, "!");
        print_phrase(terminal, STYLE_WARNING, INDENT, copy_string(sentences->items[i]));
    }
}

static void print_totals(Terminal *terminal, const Judgement *judgement) {
    bool compared = judgement->sides[SIDE_BASELINE] != NULL;
    terminal_newline(terminal);
    if (compared) {
        terminal_print(terminal, STYLE_DIM, "%32s %14s %14s", "baseline", "now", "change");
        terminal_newline(terminal);
    }
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        TotalRow row;
        if (!show_total(judgement, measure, &row)) {
            continue;
        }
        terminal_print(terminal, STYLE_PLAIN, "  %-16s", row.title);
        for (Side side = compared ? SIDE_BASELINE : SIDE_CURRENT; side < SIDE_COUNT; side++) {
            const char *amount = row.sides[side].text;
            terminal_print(terminal, STYLE_PLAIN, "%*s", side == SIDE_BASELINE ? 14 : 15,
                           amount[0] ? amount : "unknown");
        }
        if (row.rise.text[0]) {
            terminal_print(terminal, STYLE_PLAIN, "%15s", row.rise.text);
        }
        terminal_newline(terminal);
    }
}

static void print_site(Terminal *terminal, const Change *change, size_t indent) {
    terminal_indent(terminal, indent);
    print_site_name(terminal, latest_finding(change));
    terminal_newline(terminal);
    print_phrase(terminal, STYLE_PLAIN, indent + INDENT, phrase_change(change));
}

static void print_more(Terminal *terminal, size_t count, size_t shown, size_t indent) {
    if (count > shown) {
        terminal_indent(terminal, indent);
        terminal_print(terminal, STYLE_DIM, "and %s more; --top N shows them",
                       show_count(count - shown).text);
        terminal_newline(terminal);
    }
}

static void print_ruling(Terminal *terminal, const Ruling *ruling, size_t top) {
    terminal_newline(terminal);
    terminal_print(terminal, STATUS_STYLES[ruling->status], "  %s", status_name(ruling->status));
    print_phrase(terminal, STYLE_PLAIN, SENTENCE_COLUMN, copy_string(ruling->sentence));
    size_t shown = shown_causes(ruling, top);
    for (const Cause *cause = ruling->causes; shown > 0 && cause < ruling->causes + shown;
         cause++) {
        terminal_print(terminal, STYLE_PLAIN, "%*s", SENTENCE_COLUMN,
                       show_cause(ruling, cause).text);
        print_site(terminal, cause->change, CAUSE_COLUMN);
        if (limit_measure(ruling->limit) == MEASURE_REUSABLE) {
            print_phrase(terminal, STYLE_PLAIN, CAUSE_COLUMN + INDENT,
                         phrase_advice(cause->change));
        }
    }
    print_more(terminal, ruling->cause_count, shown, CAUSE_COLUMN);
}

static void print_changes(Terminal *terminal, const Comparison *comparison, ChangeKind kind,
                          size_t top) {
    size_t shown = 0;
    for (size_t i = 0; i < comparison->count && shown < top; i++) {
        if (comparison->changes[i].kind == kind) {
            if (shown++ == 0) {
                terminal_heading(terminal, change_heading(kind));
            }
            print_site(terminal, &comparison->changes[i], INDENT);
        }
    }
    print_more(terminal, comparison->kind_counts[kind], shown, INDENT);
}

void write_check_text(const Judgement *judgement, size_t top, FILE *out) {
    Terminal terminal = {.out = out, .colour = wants_colour(out)};
    print_phrase(&terminal, STATUS_STYLES[judgement->status], 0, phrase_verdict(judgement));
    if (judgement->problems.count > 0) {
        print_warnings(&terminal, &judgement->problems);
        return;
    }
    print_phrase(&terminal, STYLE_DIM, 0, phrase_inputs(judgement));
    print_warnings(&terminal, &judgement->notes);
    print_totals(&terminal, judgement);
    for (size_t i = 0; i < judgement->ruling_count; i++) {
        print_ruling(&terminal, &judgement->rulings[i], top);
    }
    for (ChangeKind kind = 0; kind < CHANGE_NONE; kind++) {
        print_changes(&terminal, &judgement->comparison, kind, top);
    }
}
