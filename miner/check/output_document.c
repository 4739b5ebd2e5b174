/* The verdict for people: in a terminal, or in a pull request's comment or a job's summary. */
#include "miner/check/output_formats.h"
#include "miner/document/renderers.h"
#include "miner/report/sections.h"

enum { SENTENCE_COLUMN = 13, CAUSE_COLUMN = 15 };

#define TOP_SHOWS_THEM "; --top N shows them"

static const Style STATUS_STYLES[] = {STYLE_GOOD, STYLE_BAD, STYLE_WARNING};

static const TableColumn COMPARED_COLUMNS[] = {{"", .gap = INDENT, .width = -16},
                                               {"baseline", .width = 14},
                                               {"now", .width = 15},
                                               {"change", .width = 15}};
static const TableLayout COMPARED = {COLUMNS(COMPARED_COLUMNS), .has_header = true,
                                     .spacing = SPACE_ABOVE};

static const TableColumn ALONE_COLUMNS[] = {{"", .gap = INDENT, .width = -16},
                                            {"now", .width = 15}};
static const TableLayout ALONE = {COLUMNS(ALONE_COLUMNS), .spacing = SPACE_ABOVE};

static const TableColumn RULING_COLUMNS[] = {{.gap = INDENT}, {.at = SENTENCE_COLUMN}};
static const TableLayout RULING = {COLUMNS(RULING_COLUMNS), .spacing = SPACE_ABOVE_EACH};

static const TableColumn CAUSE_COLUMNS[] = {{.width = SENTENCE_COLUMN},
                                            {.at = CAUSE_COLUMN},
                                            {.below = true, .at = CAUSE_COLUMN + INDENT},
                                            {.below = true, .at = CAUSE_COLUMN + INDENT}};
static const TableLayout CAUSES = {COLUMNS(CAUSE_COLUMNS), .more_at = CAUSE_COLUMN};

static const TableColumn CHANGE_COLUMNS[] = {{.at = INDENT}, {.below = true, .at = 2 * INDENT}};
static const TableLayout CHANGES = {COLUMNS(CHANGE_COLUMNS), .more_at = INDENT};

static void add_total(Document *document, const Judgement *judgement, Measure measure) {
    static const char *const titles[MEASURE_COUNT] = {"FLOPs", "exactly reusable", "calls",
                                                      "BLAS time"};
    const Amounts *totals = &judgement->comparison.totals;
    bool is_known[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        is_known[side] = judgement->sides[side] && knows_measure(judgement->sides[side], measure);
    }
    bool has_rise = is_known[SIDE_BASELINE] && is_known[SIDE_CURRENT];
    /* Times differ in every run, so they show only where there is something to compare. */
    if (measure == MEASURE_NS ? !has_rise : !is_known[SIDE_BASELINE] && !is_known[SIDE_CURRENT]) {
        return;
    }
    document_put(document, "%s", titles[measure]);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (judgement->sides[side]) {
            Quantity amount = show_amount(measure, (double)totals->of[side][measure]);
            document_put(document, "%s", is_known[side] ? amount.text : "unknown");
        }
    }
    if (judgement->sides[SIDE_BASELINE]) {
        document_put(document, "%s",
                     has_rise ? show_rise(measure, rise_of(totals, measure)).text : "");
    }
}

static void add_change(Document *document, const Change *change) {
    add_site_name(document_cell(document), latest_finding(change));
    prose_take(document_cell(document), STYLE_PLAIN, phrase_change(change));
}

static void add_ruling(Document *document, const Ruling *ruling, size_t top) {
    /* On a page, no column parts the status from the sentence. */
    static const char *const leads[] = {"Passed:", "Failed:", "Undecided:"};
    document_table(document, &RULING, 1);
    prose_add(document_cell(document), STATUS_STYLES[ruling->status], "%s",
              document->is_page ? leads[ruling->status] : status_name(ruling->status));
    document_put(document, "%s", ruling->sentence);
    document_table(document, &CAUSES, shown_causes(ruling, top));
    for (size_t i = 0; i < ruling->cause_count; i++) {
        const Cause *cause = &ruling->causes[i];
        if (document_entry(document)) {
            document_put(document, "%s", show_cause(ruling, cause).text);
            add_change(document, cause->change);
            Prose *advice = document_cell(document);
            if (limit_measure(ruling->limit) == MEASURE_REUSABLE) {
                prose_take(advice, STYLE_PLAIN, phrase_advice(cause->change));
            }
        }
    }
    document_end_table(document, TOP_SHOWS_THEM);
}

static void add_changes(Document *document, const Comparison *comparison, ChangeKind kind,
                        size_t top) {
    document_heading(document, change_heading(kind), NULL);
    document_table(document, &CHANGES, top);
    for (size_t i = 0; i < comparison->count; i++) {
        if (comparison->changes[i].kind == kind && document_entry(document)) {
            add_change(document, &comparison->changes[i]);
        }
    }
    document_end_table(document, TOP_SHOWS_THEM);
}

static Document verdict_document(const Judgement *judgement, size_t top, bool is_page) {
    Document document = {.is_page = is_page};
    Prose *title = document_title(&document);
    prose_add(title, STYLE_PLAIN, "%s", is_page ? "opscope-check: " : "");
    prose_take(title, STATUS_STYLES[judgement->status], phrase_verdict(judgement));
    if (judgement->problems.count > 0) {
        document_notes(&document, &judgement->problems);
        return document;
    }
    prose_take(document_sentence(&document), STYLE_DIM, phrase_inputs(judgement));
    document_notes(&document, &judgement->notes);
    document_table(&document, judgement->sides[SIDE_BASELINE] ? &COMPARED : &ALONE, SIZE_MAX);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        add_total(&document, judgement, measure);
    }
    for (size_t i = 0; i < judgement->ruling_count; i++) {
        add_ruling(&document, &judgement->rulings[i], top);
    }
    for (ChangeKind kind = 0; kind < CHANGE_NONE; kind++) {
        add_changes(&document, &judgement->comparison, kind, top);
    }
    return document;
}

void write_check_text(const Judgement *judgement, size_t top, FILE *out) {
    Document document = verdict_document(judgement, top, false);
    write_as_text(&document, wants_colour(out), out);
}

void write_check_markdown(const Judgement *judgement, size_t top, FILE *out) {
    Document document = verdict_document(judgement, top, true);
    write_as_markdown(&document, out);
}
