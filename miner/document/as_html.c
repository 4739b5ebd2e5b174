#include "miner/base/escape.h"
#include "miner/document/renderers.h"

static void add_prose(Text *page, const Prose *prose) {
    static const char *const classes[] = {
        [STYLE_PLAIN] = "words", [STYLE_BOLD] = "bold",       [STYLE_DIM] = "muted",
        [STYLE_GOOD] = "exact",  [STYLE_WARNING] = "words",   [STYLE_BAD] = "bold",
        [STYLE_NAME] = "name",   [STYLE_CODE] = "name muted",
    };
    for (size_t i = 0; i < prose->count; i++) {
        const TextRun *run = &prose->runs[i];
        if (run->text) {
            text_format(page, "<span class=\"%s\">", classes[run->style]);
            add_html_text(page, run->text);
        }
        text_add(page, run->text ? "</span>" : "<br>");
    }
}

static void add_item(Text *page, const TableLayout *layout, const Prose *cells) {
    text_add(page, "<li><p>");
    for (size_t i = 0; i < layout->column_count; i++) {
        if (layout->columns[i].shown != SHOWN_IN_TERMINALS && cells[i].count > 0) {
            text_add(page, layout->columns[i].below ? "</p><p>" : " ");
            add_prose(page, &cells[i]);
        }
    }
    text_add(page, "</p></li>");
}

static void add_list(Text *page, const DocumentBlock *table) {
    text_add(page, "<ol>");
    for (size_t i = 0; i < table->cell_count; i += table->layout->column_count) {
        add_item(page, table->layout, &table->cells[i]);
    }
    text_add(page, "</ol>");
}

/* The header, for NULL. */
static void add_row(Text *page, const TableLayout *layout, const Prose *cells) {
    text_add(page, "<div role=\"row\">");
    for (size_t i = 0; i < layout->column_count; i++) {
        const TableColumn *column = &layout->columns[i];
        text_format(page, "<div role=\"%s\" class=\"%s\">", cells ? "cell" : "columnheader",
                    column->width > 0 ? "number" : "text");
        if (cells) {
            add_prose(page, &cells[i]);
        } else {
            add_html_text(page, column->title);
        }
        text_add(page, "</div>");
    }
    text_add(page, "</div>");
}

static void add_table(Text *page, const DocumentBlock *table) {
    text_add(page, "<div class=\"wide\"><div role=\"table\">");
    add_row(page, table->layout, NULL);
    for (size_t i = 0; i < table->cell_count; i += table->layout->column_count) {
        add_row(page, table->layout, &table->cells[i]);
    }
    text_add(page, "</div></div>");
}

static bool has_all_titles(const TableLayout *layout) {
    for (size_t i = 0; i < layout->column_count; i++) {
        if (!layout->columns[i].title) {
            return false;
        }
    }
    return true;
}

void add_as_html(Document *document, Text *page) {
    static const char *const tags[] = {[BLOCK_TITLE] = "h1",
                                       [BLOCK_HEADING] = "h2",
                                       [BLOCK_SENTENCE] = "p",
                                       [BLOCK_NOTE] = "aside"};
    for (size_t i = 0; i < document->count; i++) {
        const DocumentBlock *block = &document->blocks[i];
        if (block->kind == BLOCK_TABLE) {
            (has_all_titles(block->layout) ? add_table : add_list)(page, block);
        } else {
            text_format(page, "<%s>", tags[block->kind]);
            add_prose(page, block->cells);
            text_format(page, "</%s>", tags[block->kind]);
        }
    }
    document_free(document);
}
