/* The ranking of lines to edit. */
#include "core/trace/frame_names.h"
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

static char *place_of(const Frame *frame) {
    Text place = {0};
    if (frame) {
        frame_add_name(frame, &place);
    } else {
        text_add(&place, "(unknown caller)");
    }
    return text_release(&place);
}

static void add_gain(Prose *cell, const Target *target, const Findings *findings) {
    if (!isnan(target->program_share)) {
        prose_add(cell, STYLE_GOOD, "saves %s, %s of the run", show_seconds(target->seconds).text,
                  show_share(target->program_share).text);
    } else if (target->seconds > 0) {
        prose_add(cell, STYLE_GOOD, "saves %s", show_seconds(target->seconds).text);
    } else {
        prose_add(cell, STYLE_GOOD, "saves %s of the %s", show_share(target->savings).text,
                  cost_name(findings));
    }
}

static void add_edit(Document *document, const Target *target, const Findings *findings) {
    const char *kind = KINDS[target->kind].name;
    document_put(document, "%zu.", document->entries);
    prose_take(document_cell(document), STYLE_NAME, place_of(target->edit.frame));
    add_gain(document_cell(document), target, findings);
    if (target->site_count > 1) {
        document_put(document, "(%s, %s sites)", kind, show_count(target->site_count).text);
    } else {
        document_put(document, "(%s)", kind);
    }
    document_put(document, "%s", target->text);
    prose_take(document_cell(document), STYLE_PLAIN, advise_target(target));
    Prose *shortcut = document_cell(document);
    if (cache_command(target)[0]) {
        prose_add(shortcut, STYLE_GOOD, "With no edit, %s saves about %s.", cache_command(target),
                  show_seconds(target->cache.seconds).text);
    }
}

static void add_ranking(Document *document, const Findings *findings, const ReportOptions *options,
                        bool sampled) {
    document_table(document, &EDITS, top_or(options, DEFAULT_EDITS));
    for (size_t i = 0; i < findings->target_count; i++) {
        const Target *target = &findings->targets[i];
        if (target_is_sampled(target) == sampled &&
            any_finding_matches(target->sites, target->site_count, options->site) &&
            document_entry(document)) {
            add_edit(document, target, findings);
        }
    }
    document_end_table(document, TOP_SHOWS_MORE);
}

void add_edits(Document *document, const Findings *findings, const ReportOptions *options) {
    document_heading(document, "Edits that save most", NULL);
    add_ranking(document, findings, options, false);
    document_heading(document, "Results that are hardly read", "from a sample of their elements");
    add_ranking(document, findings, options, true);
    char *hint = report_hint(findings);
    if (hint[0]) {
        prose_add(document_paragraph(document), STYLE_PLAIN, "%s", hint);
    }
    free(hint);
}
