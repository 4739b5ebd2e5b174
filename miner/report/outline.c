#include "miner/report/outline.h"

#include "miner/advice/report_notes.h"
#include "miner/document/renderers.h"
#include "miner/report/headline.h"
#include "miner/report/overview.h"
#include "miner/run/launch.h"

enum { MOST_LISTED = 3 };

static void add_list(Prose *line, const char *lead, const StringSet *paths) {
    for (size_t i = 0; i < paths->count && i < MOST_LISTED; i++) {
        prose_add(line, STYLE_DIM, "%s%s", i ? ", " : lead, base_name(paths->items[i]));
    }
    if (paths->count > MOST_LISTED) {
        prose_add(line, STYLE_DIM, " and %zu more", paths->count - MOST_LISTED);
    }
}

static void add_origin(Prose *line, const Mining *mining) {
    add_list(line, "From ", &mining->inputs);
    add_list(line, ": ", &mining->programs);
    if (mining->processes > 1) {
        prose_add(line, STYLE_DIM, " in %s processes", show_count(mining->processes).text);
    }
    add_list(line, " on ", &mining->libraries);
}

void add_preamble(Document *document, const Findings *findings) {
    Prose *totals = document_paragraph(document);
    prose_take(totals, document->is_page ? STYLE_PLAIN : STYLE_BOLD,
               phrase_totals(findings, document->is_page));
    if (document->is_page) {
        prose_add(totals, STYLE_PLAIN, " The savings and costs of sites are shares of all %s.",
                  cost_name(findings));
    }
    add_origin(document_sentence(document), findings->mining);
    StringSet notes = report_notes(findings, true);
    document_notes(document, &notes);
    string_set_free(&notes);
}

static bool asks_for(const ReportOptions *options, Topic topic) {
    return options->topic == topic || options->topic == TOPIC_ALL;
}

void add_topic(Document *document, const Findings *findings, const ReportOptions *options) {
    static Section *const sections[TOPIC_ALL] = {
        [TOPIC_REUSE] = add_reuse,
        [TOPIC_STRUCTURE] = add_structure,
        [TOPIC_SHAPES] = add_shapes,
        [TOPIC_MOTIFS] = add_motifs,
    };
    for (Topic topic = TOPIC_REUSE; topic < TOPIC_ALL; topic++) {
        if (asks_for(options, topic)) {
            sections[topic](document, findings, options);
        }
    }
    if (options->topic == TOPIC_REUSE && !options->site) {
        add_structure_briefly(document, findings, options);
    }
}

static void add_headline(Document *document, const Findings *findings) {
    Style style = promises_much(findings) ? STYLE_GOOD : STYLE_BOLD;
    Prose *title = document_title(document);
    prose_take(title, style, phrase_headline(findings));
    prose_add(title, style, "%s", document->is_page ? "" : ".");
    if (has_prediction(findings)) {
        prose_take(document_sentence(document), STYLE_PLAIN, phrase_prediction(findings));
    }
}

/* A terminal answers the question that was put. A page also says what the whole run shows. */
static Document outline(const Findings *findings, const ReportOptions *options, bool is_page) {
    Document document = {.is_page = is_page};
    if (options->topic == TOPIC_OVERVIEW) {
        add_overview(&document, findings, options);
        if (!is_page && findings->calls > 0) {
            add_next_steps(&document, findings);
        }
        return document;
    }
    bool is_of_whole_run = asks_for(options, TOPIC_REUSE) && !options->site;
    if (is_page || (is_of_whole_run && has_prediction(findings))) {
        add_headline(&document, findings);
    }
    add_preamble(&document, findings);
    if (is_of_whole_run && options->topic == TOPIC_ALL) {
        add_hot_lines(&document, findings, options);
        add_elsewhere(&document, findings, options);
    }
    if (is_of_whole_run || (is_page && asks_for(options, TOPIC_REUSE))) {
        add_edits(&document, findings, options);
    }
    if (is_of_whole_run) {
        add_served(&document, findings, false);
    }
    if (findings->calls > 0) {
        add_topic(&document, findings, options);
    }
    return document;
}

void render_text(const Findings *findings, const ReportOptions *options, FILE *out) {
    Document document = outline(findings, options, false);
    write_as_text(&document, options->colour, out);
    if (findings->calls == 0 && findings->target_count == 0 &&
        unrecorded_blas_share(findings) == 0) {
        (void)fprintf(out, "\n%s", NOTHING_RECORDED_CAUSES);
    }
}

void render_markdown(const Findings *findings, const ReportOptions *options, FILE *out) {
    Document document = outline(findings, options, true);
    write_as_markdown(&document, out);
}
