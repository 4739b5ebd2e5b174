/* The ranking of lines to edit. */
#include "miner/advice/advice.h"
#include "miner/advice/report_notes.h"
#include "miner/findings/cache_gain.h"
#include "miner/report/sections.h"

#include <stdlib.h>

enum { DEFAULT_EDITS = 5, EDIT_INDENT = 5 };

static const TableColumn EDIT_COLUMNS[] = {
    RANK_COLUMN,
    {"Line", .at = EDIT_INDENT},
    {"Gain", .gap = 2},
    {.style = STYLE_DIM, .gap = 2},
    {"Edit", .style = STYLE_CODE, .below = true, .at = EDIT_INDENT},
    {.below = true, .at = EDIT_INDENT},
    {.below = true, .at = EDIT_INDENT},
};
static const TableLayout EDITS = {COLUMNS(EDIT_COLUMNS), .spacing = SPACE_ABOVE_EACH,
                                  .noun = "edit", .more_at = EDIT_INDENT, .more_is_apart = true};

static void add_gain(Prose *cell, const Target *target, const Findings *findings) {
    const char *verb = target->condition ? "might save" : "saves";
    Style style = target->condition ? STYLE_PLAIN : STYLE_GOOD;
    if (!isnan(target->program_share)) {
        prose_add(cell, style, "%s %s, %s of the run", verb, show_seconds(target->seconds).text,
                  show_share(target->program_share).text);
    } else if (target->seconds > 0 && target->savings == 0) {
        prose_add(cell, style, "%s %s", verb, show_seconds(target->seconds).text);
    } else {
        prose_add(cell, style, "%s %s of the %s", verb, show_share(target->savings).text,
                  cost_name(findings));
    }
}

static void add_edit(Document *document, const Target *target, const Findings *findings,
                     bool is_brief) {
    const char *kind = KINDS[target->kind].name;
    document_put(document, "%zu.", document->entries);
    if (target_title(target)) {
        prose_add(document_cell(document), STYLE_NAME, "%s", target_title(target));
    } else {
        add_line_name(document_cell(document), target->edit.frame);
    }
    add_gain(document_cell(document), target, findings);
    if (target->site_count > 1 && !is_brief) {
        document_put(document, "(%s, %s sites)", kind, show_count(target->site_count).text);
    } else {
        document_put(document, "(%s)", kind);
    }
    document_put(document, "%s", target->text);
    prose_take(document_cell(document), STYLE_PLAIN, advise_target(target));
    Prose *shortcut = document_cell(document);
    if (serving_command(target) && !is_brief) {
        prose_add(shortcut, STYLE_GOOD, "With no edit, opscope %s saves about %s.",
                  serving_command(target), show_seconds(target->cache.seconds).text);
    }
}

typedef struct {
    const char *title, *hint;
    bool is_conditional;
    bool is_brief; /* only those that are worth making */
    size_t usual_count;
} EditList;

static void add_list(Document *document, const Findings *findings, const ReportOptions *options,
                     EditList list) {
    document_heading(document, list.title, list.hint);
    document_table(document, &EDITS, top_or(options, list.usual_count));
    for (size_t i = 0; i < findings->target_count; i++) {
        const Target *target = &findings->targets[i];
        if ((target->condition != CONDITION_NONE) == list.is_conditional &&
            (!list.is_brief || target_share(target) >= LEAST_SHOWN_SHARE) &&
            any_finding_matches(target->sites, target->site_count, options->site) &&
            document_entry(document)) {
            add_edit(document, target, findings, list.is_brief);
        }
    }
    document_end_table(document, TOP_SHOWS_MORE);
}

static const char UNCONFIRMED[] = "What might help";
static const char UNCOUNTED[] = "each on a condition that opscope cannot see";

void add_edits_worth_making(Document *document, const Findings *findings,
                            const ReportOptions *options) {
    add_list(document, findings, options,
             (EditList){"What to change", .is_brief = true, .usual_count = DEFAULT_EDITS});
    add_list(document, findings, options, (EditList){UNCONFIRMED, UNCOUNTED, true, true, 2});
}

void add_edits(Document *document, const Findings *findings, const ReportOptions *options) {
    add_list(document, findings, options,
             (EditList){"Edits that save most", .usual_count = DEFAULT_EDITS});
    add_list(document, findings, options,
             (EditList){UNCONFIRMED, UNCOUNTED, true, false, DEFAULT_EDITS});
    char *hint = report_hint(findings);
    if (hint[0]) {
        prose_add(document_paragraph(document), STYLE_PLAIN, "%s", hint);
    }
    free(hint);
}
