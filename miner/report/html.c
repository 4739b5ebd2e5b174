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
    const Findings *findings;
    const ReportOptions *options;
} Page;

static void fill_style(Page *page) {
    text_add(&page->text, page_style);
}

static void fill_script(Page *page) {
    text_add(&page->text, page_script);
}

static void fill_title(Page *page) {
    const Mining *mining = page->findings->mining;
    const StringSet *names = mining->programs.count > 0 ? &mining->programs : &mining->inputs;
    add_html_text(&page->text, names->count > 0 ? base_name(names->items[0]) : "");
    if (names->count > 1) {
        text_format(&page->text, " and %zu more", names->count - 1);
    }
}

/* Frees the phrase. */
static void add_phrase(Page *page, char *phrase) {
    add_html_text(&page->text, phrase);
    free(phrase);
}

static void fill_headline(Page *page) {
    add_phrase(page, phrase_headline(page->findings));
}

static void fill_totals(Page *page) {
    if (has_prediction(page->findings)) {
        add_phrase(page, phrase_prediction(page->findings));
        text_add(&page->text, " ");
    }
    add_phrase(page, phrase_totals(page->findings));
}

static void fill_edits(Page *page) {
    Document edits = {.is_page = true};
    add_edits(&edits, page->findings, page->options);
    add_as_html(&edits, &page->text);
}

static void fill_notes(Page *page) {
    json_t *notes = notes_json(page->findings, page->options);
    for (size_t i = 0; i < json_array_size(notes); i++) {
        text_add(&page->text, "<li>");
        add_html_text(&page->text, json_string_value(json_array_get(notes, i)));
        text_add(&page->text, "</li>");
    }
    json_decref(notes);
}

/* For viewers that run no scripts, as some CI servers' do not. */
static void fill_plain(Page *page) {
    char *report = NULL;
    size_t length = 0;
    FILE *stream = checked(open_memstream(&report, &length));
    ReportOptions options = *page->options;
    options.colour = false;
    render_text(page->findings, &options, stream);
    if (fclose(stream) != 0) {
        exit_without_memory();
    }
    for (char *rest = report; rest;) {
        add_html_text(&page->text, strsep(&rest, "\n"));
        text_add(&page->text, "\n");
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

static void fill_data(Page *page) {
    Topic topic = page->options->topic;
    json_t *document = findings_json(page->findings, page->options);
    json_put(document, "first_tab",
             json_text(TOPIC_NAMES[topic == TOPIC_ALL ? TOPIC_REUSE : topic]));
    json_put(document, "site_count", json_count(page->findings->site_count));
    json_put(document, "version", json_text(OPSCOPE_VERSION));
    json_dump_callback(document, add_json_chunk, &page->text,
                       JSON_COMPACT | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    json_decref(document);
}

static const struct {
    const char *name;
    void (*fill)(Page *page);
} slots[] = {
    {"{{style}}", fill_style},       {"{{script}}", fill_script}, {"{{title}}", fill_title},
    {"{{headline}}", fill_headline}, {"{{totals}}", fill_totals}, {"{{notes}}", fill_notes},
    {"{{plain}}", fill_plain},       {"{{data}}", fill_data},     {"{{edits}}", fill_edits},
};

void render_html(const Findings *findings, const ReportOptions *options, FILE *out) {
    Page page = {.findings = findings, .options = options};
    const char *rest = page_template;
    for (const char *start; (start = strstr(rest, "{{"));) {
        text_append(&page.text, (Span){rest, (size_t)(start - rest)});
        rest = strstr(start, "}}") + 2;
        for (size_t i = 0; i < sizeof slots / sizeof *slots; i++) {
            if (span_is((Span){start, (size_t)(rest - start)}, slots[i].name)) {
                slots[i].fill(&page);
            }
        }
    }
    text_add(&page.text, rest);
    write_text(&page.text, out);
}
