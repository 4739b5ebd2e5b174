/* The report as GitHub's Markdown, for a pull request, an issue or a job summary. */
#include "miner/base/escape.h"
#include "miner/base/units.h"
#include "miner/report/edit_list.h"
#include "miner/report/headline.h"
#include "miner/report/rows.h"
#include "miner/report/text_parts.h"

#include <math.h>

typedef enum {
    CELL_SITE,
    CELL_ADVICE,
    CELL_TEXT,
    CELL_COUNT,
    CELL_FLOPS,
    CELL_SECONDS,
    CELL_SHARE,
    CELL_RANGE,
    CELL_REAL
} CellKind;

typedef struct {
    const char *title, *key;
    CellKind kind;
} Column;

enum { MOST_COLUMNS = 10 };

typedef struct {
    Topic topic;
    const char *title;
    bool (*holds)(const json_t *row); /* NULL for every row */
    Column columns[MOST_COLUMNS];
} Section;

static bool is_exact(const json_t *row) {
    return json_is_true(json_object_get(row, "exact"));
}

static bool has_no_verdict(const json_t *row) {
    return strcmp(row_text(row, "verdict"), verdict_name(VERDICT_NONE)) == 0;
}

static bool is_approximate(const json_t *row) {
    return !is_exact(row) && !has_no_verdict(row);
}

static const Section SECTIONS[] = {
    {TOPIC_REUSE,
     "Exact savings",
     is_exact,
     {{"Saves", "savings", CELL_SHARE},
      {"Site", "site", CELL_SITE},
      {"Calls", "calls", CELL_COUNT},
      {"Finding", "verdict", CELL_ADVICE}}},
    {TOPIC_REUSE,
     "Approximate headroom, only if you accept some error",
     is_approximate,
     {{"Headroom", "savings", CELL_SHARE},
      {"Site", "site", CELL_SITE},
      {"Calls", "calls", CELL_COUNT},
      {"Finding", "verdict", CELL_ADVICE}}},
    {TOPIC_REUSE,
     "Sites without a finding",
     has_no_verdict,
     {{"Cost", "cost_share", CELL_SHARE},
      {"Site", "site", CELL_SITE},
      {"Calls", "calls", CELL_COUNT},
      {"FLOPs", "flops", CELL_FLOPS},
      {"Reusable", "reusable", CELL_RANGE}}},
    {TOPIC_STRUCTURE,
     "Operand structure",
     NULL,
     {{"Site", "site", CELL_SITE},
      {"Operand", "operand", CELL_TEXT},
      {"Exploit", "exploit", CELL_TEXT},
      {"Strength", "strength", CELL_SHARE},
      {"Cost", "cost_share", CELL_SHARE},
      {"Advice", "advice", CELL_TEXT}}},
    {TOPIC_SHAPES,
     "Shapes",
     NULL,
     {{"Routine", "routine", CELL_TEXT},
      {"m", "m", CELL_COUNT},
      {"k", "k", CELL_COUNT},
      {"n", "n", CELL_COUNT},
      {"Calls", "calls", CELL_COUNT},
      {"FLOPs", "flops", CELL_FLOPS},
      {"Time", "seconds", CELL_SECONDS},
      {"GFLOP/s", "gflops", CELL_REAL},
      {"Bound", "bound", CELL_TEXT}}},
    {TOPIC_MOTIFS,
     "Motifs",
     NULL,
     {{"Cost", "cost_share", CELL_SHARE},
      {"Kind", "kind", CELL_TEXT},
      {"Length", "length", CELL_COUNT},
      {"Count", "count", CELL_COUNT},
      {"Description", "description", CELL_TEXT}}},
};

static void add_site(Text *page, const json_t *row) {
    add_markdown_cell_code(page, row_text(row, "site"));
    text_format(page, " %s%s", row_text(row, "routine"), row_text(row, "label")[0] ? " " : "");
    add_markdown_cell_code(page, row_text(row, "label"));
}

static void add_range(Text *page, const json_t *row) {
    add_markdown_text(
        page, show_range(row_number(row, "reusable_low"), row_number(row, "reusable_high")).text);
}

static void add_advice(Text *page, const json_t *row) {
    text_format(page, "**%s** (%s", row_text(row, "verdict"), row_text(row, "pattern"));
    if (json_is_true(json_object_get(row, "estimated"))) {
        text_add(page, ", estimated, ");
        add_range(page, row);
        text_add(page, " reusable");
    }
    text_add(page, json_is_true(json_object_get(row, "witnessed")) ? ", witnessed): " : "): ");
    add_markdown_text(page, row_text(row, "evidence"));
    text_add(page, ". ");
    add_markdown_text(page, row_text(row, "advice"));
    text_add(page, row_text(row, "warning")[0] ? " " : "");
    add_markdown_text(page, row_text(row, "warning"));
}

static void add_cell(Text *page, const json_t *row, const Column *column) {
    const json_t *value = json_object_get(row, column->key);
    double number = json_number_value(value);
    if (!value || json_is_null(value)) {
        return;
    }
    switch (column->kind) {
    case CELL_SITE:
        add_site(page, row);
        break;
    case CELL_ADVICE:
        add_advice(page, row);
        break;
    case CELL_TEXT:
        add_markdown_text(page, row_text(row, column->key));
        break;
    case CELL_COUNT:
        text_add(page, show_count((uint64_t)fmin(number, 0x1p63)).text);
        break;
    case CELL_FLOPS:
        text_add(page, show_flops(number).text);
        break;
    case CELL_SECONDS:
        text_add(page, number > 0 ? show_seconds(number).text : "");
        break;
    case CELL_SHARE:
        add_markdown_text(page, show_share(number).text);
        break;
    case CELL_RANGE:
        add_range(page, row);
        break;
    case CELL_REAL:
        text_format(page, "%.1f", number);
        break;
    }
}

static void add_table_head(Text *page, const Section *section) {
    text_format(page, "\n### %s\n\n|", section->title);
    for (const Column *column = section->columns; column->title; column++) {
        text_format(page, " %s |", column->title);
    }
    text_add(page, "\n|");
    for (const Column *column = section->columns; column->title; column++) {
        text_add(page, column->kind >= CELL_COUNT ? " ---: |" : " --- |");
    }
    text_add(page, "\n");
}

/* Shows the section's rows among the first `top` of the ranking. Returns whether it has any. */
static bool add_section(Text *page, const Section *section, const json_t *rows, size_t top) {
    size_t shown = 0;
    size_t hidden = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (section->holds && !section->holds(row)) {
            continue;
        }
        if (i >= top) {
            hidden++;
            continue;
        }
        if (shown++ == 0) {
            add_table_head(page, section);
        }
        for (const Column *column = section->columns; column->title; column++) {
            text_add(page, "| ");
            add_cell(page, row, column);
            text_add(page, " ");
        }
        text_add(page, "|\n");
    }
    if (hidden > 0) {
        text_format(page, "\n%s: %s not shown; `--top N` shows more.\n", section->title,
                    show_count(hidden).text);
    }
    return shown + hidden > 0;
}

static void add_topic(Text *page, const Findings *findings, const ReportOptions *options) {
    static const char *const if_empty[] = {[TOPIC_REUSE] = "sites",
                                           [TOPIC_STRUCTURE] = "operand structure",
                                           [TOPIC_SHAPES] = "shapes",
                                           [TOPIC_MOTIFS] = "motifs"};
    json_t *rows = topic_rows(findings, options, options->top ? options->top : DEFAULT_TOP);
    bool any = false;
    for (size_t i = 0; i < sizeof SECTIONS / sizeof *SECTIONS; i++) {
        if (SECTIONS[i].topic == options->topic) {
            any |= add_section(page, &SECTIONS[i], rows, options->top ? options->top : DEFAULT_TOP);
        }
    }
    if (!any) {
        text_format(page, "\nNo %s to report.\n", if_empty[options->topic]);
    }
    json_decref(rows);
}

void render_markdown(const Findings *findings, const ReportOptions *options, FILE *out) {
    Text page = {0};
    Text lead = {0};
    add_headline(&lead, findings);
    text_add(&page, "## ");
    add_markdown_text(&page, text_string(&lead));
    text_add(&page, "\n\n");
    text_truncate(&lead, 0);
    if (has_prediction(findings)) {
        add_prediction(&lead, findings);
        add_markdown_text(&page, text_string(&lead));
        text_add(&page, "\n\n");
    }
    text_free(&lead);
    add_totals(&page, findings);
    text_format(&page, " The savings and costs of sites are shares of all %s.\n",
                cost_name(findings));
    for (size_t i = 0; i < findings->notes.count; i++) {
        text_add(&page, "\n> ");
        add_markdown_text(&page, findings->notes.items[i]);
        text_add(&page, "\n");
    }
    if (options->topic == TOPIC_REUSE || options->topic == TOPIC_ALL) {
        add_markdown_edits(&page, findings, options);
    }
    ReportOptions part = *options;
    for (part.topic = TOPIC_REUSE; part.topic < TOPIC_ALL; part.topic++) {
        if (options->topic == part.topic || options->topic == TOPIC_ALL) {
            add_topic(&page, findings, &part);
        }
    }
    write_text(&page, out);
}
