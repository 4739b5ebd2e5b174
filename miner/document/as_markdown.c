#include "miner/base/escape.h"
#include "miner/base/printing.h"
#include "miner/document/renderers.h"

#include <stdlib.h>

static const char LINE_BREAK[] = "<br />";

typedef enum { WITHIN_HEADING, WITHIN_PARAGRAPH, WITHIN_TABLE } Within;

/* Markup must touch its text, so spaces at either end go outside it. */
static void add_run(Text *page, const TextRun *run, Within within) {
    Span core = trimmed(span_of(run->text));
    char *text = checked(strndup(core.data, core.length));
    bool is_bold = (run->style == STYLE_BOLD || run->style == STYLE_BAD) && text[0] &&
                   within != WITHIN_HEADING;
    text_add(page, core.data > run->text ? " " : "");
    text_add(page, is_bold ? "**" : "");
    if (run->style == STYLE_NAME || run->style == STYLE_CODE) {
        add_markdown_code(page, text, within == WITHIN_TABLE);
    } else {
        add_markdown_text(page, text);
    }
    text_add(page, is_bold ? "**" : "");
    text_add(page, core.data[core.length] ? " " : "");
    free(text);
}

static void add_prose(Text *page, const Prose *prose, Within within) {
    for (size_t i = 0; i < prose->count; i++) {
        if (prose->runs[i].text) {
            add_run(page, &prose->runs[i], within);
        } else {
            text_add(page, LINE_BREAK);
        }
    }
}

static bool starts_cell(const TableColumn *column) {
    return column->title && column->shown != SHOWN_IN_TERMINALS;
}

/* Adds nothing, and returns false, for a list. */
static bool add_header(Text *page, const TableLayout *layout) {
    Text rule = {0};
    for (size_t i = 0; i < layout->column_count; i++) {
        const TableColumn *column = &layout->columns[i];
        if (starts_cell(column)) {
            text_format(page, "| %s ", column->title);
            text_add(&rule, column->width > 0 ? "| ---: " : "| --- ");
        }
    }
    bool has_titles = rule.length > 0;
    if (has_titles) {
        text_format(page, "|\n%s|\n", text_string(&rule));
    }
    text_free(&rule);
    return has_titles;
}

static void add_row(Text *page, const TableLayout *layout, const Prose *cells, Within within) {
    size_t start = page->length; /* of the latest cell's text */
    for (size_t i = 0; i < layout->column_count; i++) {
        const TableColumn *column = &layout->columns[i];
        if (starts_cell(column)) {
            text_add(page, page->length > start ? " | " : "| ");
            start = page->length;
        }
        if (column->shown != SHOWN_IN_TERMINALS && cells[i].count > 0) {
            text_add(page, page->length == start ? "" : column->below ? LINE_BREAK : " ");
            add_prose(page, &cells[i], within);
        }
    }
    text_add(page, within == WITHIN_TABLE ? " |\n" : "\n");
}

static void add_table(Text *page, const DocumentBlock *table) {
    const TableLayout *layout = table->layout;
    bool is_list = !add_header(page, layout);
    for (size_t i = 0; i < table->cell_count; i += layout->column_count) {
        if (is_list) {
            text_add(page, layout->spacing != SPACE_ABOVE_EACH ? "- " : i > 0 ? "\n" : "");
        }
        add_row(page, layout, &table->cells[i], is_list ? WITHIN_PARAGRAPH : WITHIN_TABLE);
    }
}

void write_as_markdown(Document *document, FILE *out) {
    static const char *const markers[] = {[BLOCK_TITLE] = "## ",
                                          [BLOCK_HEADING] = "### ",
                                          [BLOCK_SENTENCE] = "",
                                          [BLOCK_NOTE] = "> "};
    Text page = {0};
    for (size_t i = 0; i < document->count; i++) {
        const DocumentBlock *block = &document->blocks[i];
        text_add(&page, i > 0 && block->cell_count > 0 ? "\n" : "");
        if (block->kind != BLOCK_TABLE) {
            text_add(&page, markers[block->kind]);
            add_prose(&page, block->cells,
                      block->kind <= BLOCK_HEADING ? WITHIN_HEADING : WITHIN_PARAGRAPH);
            text_add(&page, "\n");
        } else if (block->cell_count > 0) {
            add_table(&page, block);
        }
    }
    write_text(&page, out);
    document_free(document);
}
