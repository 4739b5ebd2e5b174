/* One self-contained page: page/page.html with its {{slots}} filled. Its script draws the rest
 * from the JSON report. */
#include "miner/base/escape.h"
#include "miner/document/renderers.h"
#include "miner/report/assets.h"
#include "miner/report/headline.h"
#include "miner/report/json.h"
#include "miner/report/sections.h"

#include <stdlib.h>

enum { SIGNIFICANT_DIGITS = 9 };

typedef struct {
    Text text;
    const char *rest; /* of the template */
} Page;

/* Copies the template up to the next slot, which must be this one. */
static Text *slot(Page *page, const char *name) {
    const char *start = strstr(page->rest, name);
    text_append(&page->text, (Span){page->rest, (size_t)(start - page->rest)});
    page->rest = start + strlen(name);
    return &page->text;
}

static void add_title(Text *page, const Mining *mining) {
    const StringSet *names = mining->programs.count > 0 ? &mining->programs : &mining->inputs;
    add_html_text(page, names->count > 0 ? base_name(names->items[0]) : "");
    if (names->count > 1) {
        text_format(page, " and %zu more", names->count - 1);
    }
}

/* Frees the phrase. */
static void add_phrase(Text *page, char *phrase) {
    add_html_text(page, phrase);
    free(phrase);
}

static void add_totals(Text *page, const Findings *findings) {
    if (has_prediction(findings)) {
        add_phrase(page, phrase_prediction(findings));
        text_add(page, " ");
    }
    add_phrase(page, phrase_totals(findings, true));
}

static void add_note_items(Text *page, const json_t *notes) {
    for (size_t i = 0; i < json_array_size(notes); i++) {
        text_add(page, "<li>");
        add_html_text(page, json_string_value(json_array_get(notes, i)));
        text_add(page, "</li>");
    }
}

/* For viewers that run no scripts, as some CI servers' do not. */
static void add_plain(Text *page, const Findings *findings, ReportOptions options) {
    char *report = NULL;
    size_t length = 0;
    FILE *stream = checked(open_memstream(&report, &length));
    options.colour = false;
    render_text(findings, &options, stream);
    if (fclose(stream) != 0) {
        exit_without_memory();
    }
    for (char *rest = report; rest;) {
        add_html_text(page, strsep(&rest, "\n"));
        text_add(page, "\n");
    }
    free(report);
}

/* Inside a script element only "<" can start markup, and JSON has an escape for it. */
static int add_json_chunk(const char *chunk, size_t length, void *text) {
    for (const char *bracket; (bracket = memchr(chunk, '<', length)); chunk = bracket + 1) {
        text_append(text, (Span){chunk, (size_t)(bracket - chunk)});
        text_add(text, "\\u003c");
        length -= (size_t)(bracket + 1 - chunk);
    }
    text_append(text, (Span){chunk, length});
    return 0;
}

void render_html(const Findings *findings, const ReportOptions *options, FILE *out) {
    json_t *data = findings_json(findings, options);
    json_put(data, "first_tab", json_text(TOPIC_NAMES[first_topic(options)]));
    json_put(data, "site_count", json_count(findings->site_count));
    json_put(data, "version", json_text(OPSCOPE_VERSION));
    Document edits = {.is_page = true};
    add_edits(&edits, findings, options);

    Page page = {.rest = page_template};
    add_title(slot(&page, "{{title}}"), findings->mining);
    text_add(slot(&page, "{{style}}"), page_style);
    add_title(slot(&page, "{{title}}"), findings->mining);
    add_phrase(slot(&page, "{{headline}}"), phrase_headline(findings));
    add_totals(slot(&page, "{{totals}}"), findings);
    add_note_items(slot(&page, "{{notes}}"), json_object_get(data, "notes"));
    add_as_html(&edits, slot(&page, "{{edits}}"));
    add_plain(slot(&page, "{{plain}}"), findings, *options);
    json_dump_callback(data, add_json_chunk, slot(&page, "{{data}}"),
                       JSON_COMPACT | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    text_add(slot(&page, "{{script}}"), page_script);
    text_add(&page.text, page.rest);
    write_text(&page.text, out);
    json_decref(data);
}
