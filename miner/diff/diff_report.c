#include "miner/diff/diff_report.h"

#include "miner/advice/report_notes.h"
#include "miner/base/json_values.h"
#include "miner/check/phrases.h"
#include "miner/document/renderers.h"
#include "miner/report/sections.h"

static const char *const SIDE_NAMES[SIDE_COUNT] = {"before", "after"};

static const TableColumn LINE_COLUMNS[] = {
    {"Line", .gap = INDENT, .width = -4, .fits = true},
    {"Calls", .gap = 2, .width = -5, .fits = true},
    {"FLOPs", .gap = 2, .width = 5, .fits = true},
    {"Time", .gap = 2, .width = -4, .fits = true},
    {"Change", .gap = 2, .width = 6, .fits = true},
};
static const TableLayout WITH_TIME = {COLUMNS(LINE_COLUMNS), .has_header = true, .noun = "line",
                                      .spacing = SPACE_ABOVE, .more_at = INDENT};
static const TableLayout WITHOUT_TIME = {.columns = LINE_COLUMNS,
                                         .column_count = 3,
                                         .has_header = true,
                                         .noun = "line",
                                         .spacing = SPACE_ABOVE,
                                         .more_at = INDENT};

static bool is_whole(const Findings *findings) {
    return findings->complete && findings->mining->roster.failure_count == 0;
}

/* Work that a run never reached is no saving. */
static bool is_comparable(const Difference *difference) {
    return is_whole(difference->sides[SIDE_BASELINE]) && is_whole(difference->sides[SIDE_CURRENT]);
}

static StringSet notes_of(const Difference *difference) {
    StringSet notes = {0};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        StringSet own = {0};
        note_gaps(difference->sides[side]->mining, &own);
        note_delays(difference->sides[side], &own);
        for (size_t i = 0; i < own.count; i++) {
            add_note(&notes, "The run %s: %s", SIDE_NAMES[side], own.items[i]);
        }
        string_set_free(&own);
    }
    if (difference->unlisted > 0) {
        add_note(&notes, "Calls of routines that only one of the runs could record are left out.");
    }
    return notes;
}

static void add_verdict(Prose *title, const Difference *difference) {
    const LineChange *total = &difference->total;
    double rise = seconds_rise(total) - seconds_rise(&difference->unchanged);
    if (!is_comparable(difference)) {
        prose_add(title, STYLE_WARNING,
                  "The runs cannot be compared: one may lack some of its work.");
    } else if (difference->count == 0) {
        prose_add(title, STYLE_BOLD, "Every line does the same linear algebra as before.");
    } else if (difference->times == TIMES_NONE) {
        prose_add(title, flops_rise(total) < 0 ? STYLE_GOOD : STYLE_BOLD,
                  "The linear algebra went from %s to %s.",
                  show_flops((double)total->sides[SIDE_BASELINE].flops).text,
                  show_flops((double)total->sides[SIDE_CURRENT].flops).text);
    } else {
        prose_add(title, rise < 0 ? STYLE_GOOD : STYLE_BOLD, "The lines that changed take %s %s.",
                  show_seconds(fabs(rise)).text, rise < 0 ? "less" : "more");
    }
}

static void add_line(Document *document, const LineChange *line, bool has_time) {
    const LineWork *before = &line->sides[SIDE_BASELINE];
    const LineWork *after = &line->sides[SIDE_CURRENT];
    Prose *name = document_cell(document);
    add_line_name(name, after->is_present ? after->frame : before->frame);
    if (!before->is_present || !after->is_present) {
        prose_add(name, STYLE_DIM, after->is_present ? " (new)" : " (gone)");
    } else if (before->frame && after->frame && before->frame->line > 0 &&
               before->frame->line != after->frame->line) {
        prose_add(name, STYLE_DIM, " (was %llu)", (unsigned long long)before->frame->line);
    }
    document_put(document, "%s -> %s", show_count(before->calls).text,
                 show_count(after->calls).text);
    document_put(document, "%s", show_rise(MEASURE_FLOPS, flops_rise(line)).text);
    if (has_time) {
        document_put(document, "%s -> %s",
                     before->is_present ? show_seconds(before->seconds).text : "0",
                     after->is_present ? show_seconds(after->seconds).text : "0");
        prose_add(document_cell(document), seconds_rise(line) < 0 ? STYLE_GOOD : STYLE_PLAIN, "%s",
                  show_rise(MEASURE_NS, 1e9 * seconds_rise(line)).text);
    }
}

static void add_span(Prose *prose, const char *subject, double before, double after) {
    prose_add(prose, STYLE_PLAIN, "%s went from %s to %s.", subject, show_seconds(before).text,
              show_seconds(after).text);
}

static Document document_of(const Difference *difference, size_t top, bool is_page) {
    Document document = {.is_page = is_page};
    bool has_time = difference->times != TIMES_NONE;
    add_verdict(document_title(&document), difference);
    if (difference->times == TIMES_OF_RUN) {
        add_span(document_sentence(&document), "The whole run",
                 difference->sides[SIDE_BASELINE]->program.seconds,
                 difference->sides[SIDE_CURRENT]->program.seconds);
    }
    StringSet notes = notes_of(difference);
    document_notes(&document, &notes);
    string_set_free(&notes);
    document_table(&document, has_time ? &WITH_TIME : &WITHOUT_TIME, top ? top : DEFAULT_TOP);
    for (size_t i = 0; i < difference->count; i++) {
        if (document_entry(&document)) {
            add_line(&document, &difference->lines[i], has_time);
        }
    }
    document_end_table(&document, TOP_SHOWS_MORE);
    const LineWork *same = difference->unchanged.sides;
    if (has_time && same[SIDE_CURRENT].calls > 0) {
        add_span(document_paragraph(&document), "Lines with the same calls and FLOPs",
                 same[SIDE_BASELINE].seconds, same[SIDE_CURRENT].seconds);
    }
    return document;
}

void write_diff_text(const Difference *difference, size_t top, FILE *out) {
    Document document = document_of(difference, top, false);
    write_as_text(&document, wants_colour(out), out);
}

void write_diff_markdown(const Difference *difference, size_t top, FILE *out) {
    Document document = document_of(difference, top, true);
    write_as_markdown(&document, out);
}

static json_t *work_json(const Difference *difference, const LineWork *work) {
    json_t *object = json_object();
    json_put(object, "calls", json_count(work->calls));
    json_put(object, "flops", json_count(work->flops));
    json_put(object, "seconds", json_figure(difference->times ? work->seconds : NAN));
    return object;
}

static json_t *line_json(const Difference *difference, const LineChange *line) {
    json_t *object = json_object();
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Frame *frame = line->sides[side].frame;
        json_t *work = work_json(difference, &line->sides[side]);
        json_put(work, "function", json_text_or_null(frame ? frame->function : ""));
        json_put(work, "file", json_text_or_null(frame ? frame->file : ""));
        json_put(work, "line", frame && frame->line ? json_count(frame->line) : json_null());
        json_put(object, SIDE_NAMES[side], work);
    }
    return object;
}

void write_diff_json(const Difference *difference, size_t top, FILE *out) {
    json_t *document = json_object();
    json_put(document, "schema", json_count(1));
    json_put(document, "comparable", json_boolean(is_comparable(difference)));
    for (Side side = 0; side < SIDE_COUNT; side++) {
        json_t *total = work_json(difference, &difference->total.sides[side]);
        json_put(total, "program_seconds", json_figure(difference->sides[side]->program.seconds));
        json_put(document, SIDE_NAMES[side], total);
    }
    StringSet notes = notes_of(difference);
    json_put(document, "notes", json_texts(&notes));
    string_set_free(&notes);
    json_t *lines = json_array();
    for (size_t i = 0; i < difference->count && (top == 0 || i < top); i++) {
        json_push(lines, line_json(difference, &difference->lines[i]));
    }
    json_put(document, "lines", lines);
    json_print(document, out);
}
