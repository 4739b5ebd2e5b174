/* One self-contained page: page/page.html with its {{slots}} filled. Its script draws the rest
 * from the JSON report. */
#include "core/trace/frame_names.h"
#include "miner/base/escape.h"
#include "miner/document/renderers.h"
#include "miner/report/assets.h"
#include "miner/report/json.h"
#include "miner/report/overview.h"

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

static json_t *line_json(const HotLine *line) {
    Text name = {0};
    if (line->frame) {
        frame_add_short_name(line->frame, &name);
    }
    text_format(&name, " %s", routine_name(line->costliest->site->routine));
    json_t *text = json_text(text_string(&name));
    text_free(&name);
    return text;
}

/* For each step of the run: its share in recorded calls, and the line that took most of that. */
static json_t *timeline_json(const Findings *findings) {
    const Elapsed *elapsed = &findings->mining->elapsed;
    json_t *steps = json_array();
    for (size_t i = 0; i < RUN_STEPS && !elapsed->is_unknown && !findings->mining->has_summary;
         i++) {
        const RunStep *step = &elapsed->steps[i];
        json_t *object = json_object();
        json_put(object, "share",
                 json_figure(share_of(step->run_ns, elapsed->span_ns / RUN_STEPS)));
        for (const Finding *site = findings->sites; site < findings->sites + findings->site_count;
             site++) {
            if (&site->site->tally == step->leader) {
                json_put(object, "rank", json_count(site->hot_line));
                json_put(object, "line", line_json(&findings->hot_lines[site->hot_line]));
            }
        }
        json_push(steps, object);
    }
    return steps;
}

/* For viewers that run no scripts, as some CI servers' do not. */
static void add_plain(Text *page, const Findings *findings, ReportOptions options) {
    char *report = NULL;
    size_t length = 0;
    FILE *stream = checked(open_memstream(&report, &length));
    options.colour = false;
    options.topic = first_topic(&options);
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
    json_put(data, "timeline", timeline_json(findings));
    Document overview = {.is_page = true};
    add_overview(&overview, findings, options);

    Page page = {.rest = page_template};
    add_title(slot(&page, "{{title}}"), findings->mining);
    text_add(slot(&page, "{{style}}"), page_style);
    add_title(slot(&page, "{{title}}"), findings->mining);
    add_as_html(&overview, slot(&page, "{{overview}}"));
    add_plain(slot(&page, "{{plain}}"), findings, *options);
    json_dump_callback(data, add_json_chunk, slot(&page, "{{data}}"),
                       JSON_COMPACT | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    text_add(slot(&page, "{{script}}"), page_script);
    text_add(&page.text, page.rest);
    write_text(&page.text, out);
    json_decref(data);
}
