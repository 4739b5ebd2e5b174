#include "miner/report/edit_list.h"

#include "core/trace/frame_names.h"
#include "miner/analysis/flow/unread.h"
#include "miner/base/escape.h"
#include "miner/base/units.h"
#include "miner/findings/cache_gain.h"
#include "miner/findings/targets.h"

#include <math.h>

enum { DEFAULT_EDITS = 5, INDENT = 5 };

/* Exact targets, and then those from a sample. */
static const char *const TITLES[] = {
    "Edits that save most", "Results that are hardly read (from a sample of their elements)"};

static void add_place(Text *text, const Target *target) {
    if (target->frame) {
        frame_add_name(target->frame, text);
    } else {
        text_add(text, "(unknown caller)");
    }
}

static void add_gain(Text *text, const Target *target, const Findings *findings) {
    if (!isnan(target->program_share)) {
        text_format(text, "%s, %s of the run", show_seconds(target->seconds).text,
                    show_share(target->program_share).text);
    } else if (target->seconds > 0) {
        text_add(text, show_seconds(target->seconds).text);
    } else {
        text_format(text, "%s of the %s", show_share(target->savings).text, cost_name(findings));
    }
}

/* One entry of the ranking, in words. */
typedef struct {
    size_t number; /* from 1, under each title */
    const char *title;
    const Target *target;
    Text place, gain, scope;
    Text shortcut; /* a sentence, or empty */
} Entry;

static void describe(Entry *entry, const Findings *findings) {
    const Target *target = entry->target;
    add_place(&entry->place, target);
    add_gain(&entry->gain, target, findings);
    text_add(&entry->scope, pattern_name(target->kind));
    if (target->site_count > 1) {
        text_format(&entry->scope, ", %s sites", show_count(target->site_count).text);
    }
    if (cache_command(target)[0]) {
        text_format(&entry->shortcut, "With no edit, %s saves about %s.", cache_command(target),
                    show_seconds(target->cache.seconds).text);
    }
}

/* Calls `show` for the first entries that the options pick, and returns how many are left. */
static size_t show_entries(const Findings *findings, const ReportOptions *options,
                           void (*show)(const Entry *entry, void *out), void *out) {
    size_t top = options->top ? options->top : DEFAULT_EDITS;
    size_t picked[2] = {0};
    for (size_t i = 0; i < findings->target_count; i++) {
        const Target *target = &findings->targets[i];
        bool is_sampled = target_is_sampled(target);
        if (target_matches(target, options->site) && picked[is_sampled]++ < top) {
            Entry entry = {
                .number = picked[is_sampled], .title = TITLES[is_sampled], .target = target};
            describe(&entry, findings);
            show(&entry, out);
            text_free(&entry.place);
            text_free(&entry.gain);
            text_free(&entry.scope);
            text_free(&entry.shortcut);
        }
    }
    return (picked[0] > top ? picked[0] - top : 0) + (picked[1] > top ? picked[1] - top : 0);
}

static void print_line(Terminal *terminal, Style style, const char *line) {
    if (line[0]) {
        terminal_indent(terminal, INDENT);
        terminal_print(terminal, style, "%s", line);
        terminal_newline(terminal);
    }
}

static void print_entry(const Entry *entry, void *terminal) {
    if (entry->number == 1) {
        terminal_heading(terminal, entry->title);
    }
    terminal_newline(terminal);
    terminal_print(terminal, STYLE_PLAIN, "%3zu.", entry->number);
    terminal_indent(terminal, INDENT);
    terminal_print(terminal, STYLE_BOLD, "%s", text_string(&entry->place));
    terminal_print(terminal, STYLE_GOOD, "  saves %s", text_string(&entry->gain));
    terminal_print(terminal, STYLE_DIM, "  (%s)", text_string(&entry->scope));
    terminal_newline(terminal);
    print_line(terminal, STYLE_DIM, entry->target->text);
    print_line(terminal, STYLE_PLAIN, entry->target->advice);
    print_line(terminal, STYLE_GOOD, text_string(&entry->shortcut));
}

void print_edits(Terminal *terminal, const Findings *findings, const ReportOptions *options) {
    size_t hidden = show_entries(findings, options, print_entry, terminal);
    if (hidden > 0) {
        terminal_newline(terminal);
        terminal_indent(terminal, INDENT);
        terminal_print(terminal, STYLE_DIM, "and %s more edit%s; --top N shows more",
                       show_count(hidden).text, plural(hidden));
        terminal_newline(terminal);
    }
    if (findings->hint) {
        terminal_newline(terminal);
        terminal_print(terminal, STYLE_PLAIN, "%s", findings->hint);
        terminal_newline(terminal);
    }
}

static void add_markdown_entry(const Entry *entry, void *page) {
    if (entry->number == 1) {
        text_format(page, "\n### %s\n\n| Saves | Line | Edit |\n| ---: | --- | --- |\n",
                    entry->title);
    }
    text_add(page, "| ");
    add_markdown_text(page, text_string(&entry->gain));
    text_add(page, " | ");
    add_markdown_cell_code(page, text_string(&entry->place));
    text_add(page, entry->target->text[0] ? ": " : "");
    add_markdown_cell_code(page, entry->target->text);
    text_format(page, " | **%s**: ", text_string(&entry->scope));
    add_markdown_text(page, entry->target->advice);
    text_add(page, entry->shortcut.length > 0 ? " " : "");
    add_markdown_text(page, text_string(&entry->shortcut));
    text_add(page, " |\n");
}

void add_markdown_edits(Text *page, const Findings *findings, const ReportOptions *options) {
    size_t hidden = show_entries(findings, options, add_markdown_entry, page);
    if (hidden > 0) {
        text_format(page, "\n%s: %s not shown; `--top N` shows more.\n", TITLES[0],
                    show_count(hidden).text);
    }
    if (findings->hint) {
        text_add(page, "\n");
        add_markdown_text(page, findings->hint);
        text_add(page, "\n");
    }
}

static void add_element(Text *page, const char *tag, const char *class, const char *content) {
    if (content[0]) {
        text_format(page, "<%s class=\"%s\">", tag, class);
        add_html_text(page, content);
        text_format(page, "</%s> ", tag);
    }
}

static void add_html_entry(const Entry *entry, void *page) {
    if (entry->number == 1) {
        text_format(page, "%s<h2>%s</h2><ol>", ((Text *)page)->length > 0 ? "</ol>" : "",
                    entry->title);
    }
    text_add(page, "<li>");
    add_element(page, "b", "name", text_string(&entry->place));
    add_element(page, "b", "exact", text_string(&entry->gain));
    add_element(page, "span", "muted", text_string(&entry->scope));
    add_element(page, "p", "name muted", entry->target->text);
    add_element(page, "p", "edit", entry->target->advice);
    add_element(page, "p", "exact", text_string(&entry->shortcut));
    text_add(page, "</li>");
}

void add_html_edits(Text *page, const Findings *findings, const ReportOptions *options) {
    Text lists = {0};
    size_t hidden = show_entries(findings, options, add_html_entry, &lists);
    text_add(&lists, lists.length > 0 ? "</ol>" : "");
    if (hidden > 0) {
        text_format(&lists, "<p class=\"muted\">and %s more; --top N shows more</p>",
                    show_count(hidden).text);
    }
    add_element(&lists, "p", "muted", findings->hint ? findings->hint : "");
    if (lists.length > 0) {
        text_format(page, "<section id=\"edits\" class=\"card\">%s</section>", text_string(&lists));
    }
    text_free(&lists);
}

static json_t *edit_json(const Target *target) {
    json_t *object = json_object();
    json_put(object, "function", json_text(target->frame ? target->frame->function : ""));
    json_put(object, "file", json_text(target->frame ? target->frame->file : ""));
    json_put(object, "line", json_count(target->frame ? target->frame->line : 0));
    json_put(object, "text", json_text_or_null(target->text));
    return object;
}

static json_t *target_json(const Target *target, const Findings *findings, const Map *places) {
    json_t *sites = json_array();
    for (size_t i = 0; i < target->site_count; i++) {
        const MapEntry *place = map_find(places, (uintptr_t)target->sites[i]);
        if (place) {
            json_push(sites, json_count(place->number - 1));
        }
    }
    json_t *object = json_object();
    json_put(object, "edit", edit_json(target));
    json_put(object, "kind", json_text(pattern_name(target->kind)));
    json_put(object, "confidence",
             json_figure(target_is_sampled(target) ? UNREAD_CONFIDENCE : NAN));
    json_put(object, "seconds", json_figure(findings->seconds > 0 ? target->seconds : NAN));
    json_put(object, "program_share", json_figure(target->program_share));
    json_put(object, "advice", json_text(target->advice));
    const char *command = cache_command(target);
    json_put(object, "cache_command", json_text_or_null(command));
    json_put(object, "cache_seconds",
             json_figure(findings->seconds > 0 ? (command[0] ? target->cache.seconds : 0) : NAN));
    json_put(object, "sites", sites);
    return object;
}

json_t *targets_json(const Findings *findings, const ReportOptions *options, const Map *places) {
    json_t *array = json_array();
    for (size_t i = 0; i < findings->target_count; i++) {
        bool room = options->top == 0 || json_array_size(array) < options->top;
        if (room && target_matches(&findings->targets[i], options->site)) {
            json_push(array, target_json(&findings->targets[i], findings, places));
        }
    }
    return array;
}
