/* For a pull request's comment or a job's summary. */
#include "miner/base/escape.h"
#include "miner/check/outputs.h"
#include "miner/findings/names.h"

#include <stdlib.h>

/* Frees the phrase. */
static void add_phrase(Text *page, const char *before, char *phrase, const char *after) {
    text_add(page, before);
    add_markdown_text(page, phrase);
    text_add(page, after);
    free(phrase);
}

static void add_quotes(Text *page, const StringSet *sentences) {
    for (size_t i = 0; i < sentences->count; i++) {
        add_phrase(page, "\n> ", copy_string(sentences->items[i]), "\n");
    }
}

static void add_totals(Text *page, const Judgement *judgement) {
    bool compared = judgement->sides[SIDE_BASELINE] != NULL;
    text_add(page, compared ? "\n| | Baseline | Now | Change |\n|---|--:|--:|--:|\n"
                            : "\n| | Now |\n|---|--:|\n");
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        TotalRow row;
        if (!show_total(judgement, measure, &row)) {
            continue;
        }
        if (compared) {
            text_format(page, "| %s | %s | %s | %s |\n", row.title, row.sides[SIDE_BASELINE].text,
                        row.sides[SIDE_CURRENT].text, row.rise.text);
        } else {
            text_format(page, "| %s | %s |\n", row.title, row.sides[SIDE_CURRENT].text);
        }
    }
}

static void add_site(Text *page, const Change *change) {
    Text title = {0};
    add_site_title(latest_finding(change), &title);
    add_markdown_code(page, text_string(&title));
    text_free(&title);
    add_phrase(page, " ", phrase_change(change), "\n");
}

static void add_more(Text *page, size_t count, size_t shown) {
    if (count > shown) {
        text_format(page, "- and %s more\n", show_count(count - shown).text);
    }
}

static void add_ruling(Text *page, const Ruling *ruling, size_t top) {
    static const char *const leads[] = {"\nPassed: ", "\n**Failed:** ", "\n**Undecided:** "};
    size_t shown = shown_causes(ruling, top);
    add_phrase(page, leads[ruling->status], copy_string(ruling->sentence), shown ? "\n\n" : "\n");
    for (size_t i = 0; i < shown; i++) {
        const Change *change = ruling->causes[i].change;
        text_format(page, "- **%s** at ", show_cause(ruling, &ruling->causes[i]).text);
        add_site(page, change);
        if (limit_measure(ruling->limit) == MEASURE_REUSABLE && latest_finding(change)->exact &&
            change->sides[SIDE_CURRENT]) {
            add_phrase(page, "  - ", phrase_advice(change), "\n");
        }
    }
    add_more(page, ruling->cause_count, shown);
}

static void add_changes(Text *page, const Comparison *comparison, ChangeKind kind, size_t top) {
    size_t count = comparison->kind_counts[kind];
    if (count == 0) {
        return;
    }
    text_format(page, "\n#### %s\n\n", change_heading(kind));
    for (size_t i = 0, shown = 0; i < comparison->count && shown < top; i++) {
        if (comparison->changes[i].kind == kind) {
            text_add(page, "- ");
            add_site(page, &comparison->changes[i]);
            shown++;
        }
    }
    add_more(page, count, top);
}

void write_check_markdown(const Judgement *judgement, size_t top, FILE *out) {
    Text page = {0};
    add_phrase(&page, "### opscope-check: ", phrase_verdict(judgement), "\n");
    add_quotes(&page, &judgement->problems);
    if (judgement->problems.count == 0) {
        add_phrase(&page, "\nChecked ", phrase_inputs(judgement), ".\n");
        add_quotes(&page, &judgement->notes);
        add_totals(&page, judgement);
    }
    for (size_t i = 0; i < judgement->ruling_count; i++) {
        add_ruling(&page, &judgement->rulings[i], top);
    }
    for (ChangeKind kind = 0; kind < CHANGE_NONE; kind++) {
        add_changes(&page, &judgement->comparison, kind, top);
    }
    char *written = text_release(&page);
    (void)fputs(written, out);
    free(written);
}
