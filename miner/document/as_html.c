#include "miner/base/escape.h"
#include "miner/document/renderers.h"

static void add_prose(Text *page, const Prose *prose) {
    static const char *const classes[] = {
        [STYLE_PLAIN] = "plain", [STYLE_BOLD] = "bold",       [STYLE_DIM] = "muted",
        [STYLE_GOOD] = "exact",  [STYLE_WARNING] = "plain",   [STYLE_BAD] = "bold",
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

void add_as_html(Document *document, Text *page) {
    static const char *const tags[] = {[BLOCK_TITLE] = "h1",
                                       [BLOCK_HEADING] = "h2",
                                       [BLOCK_SENTENCE] = "p",
                                       [BLOCK_NOTE] = "p",
                                       [BLOCK_TABLE] = "ol"};
    for (size_t i = 0; i < document->count; i++) {
        const DocumentBlock *block = &document->blocks[i];
        text_format(page, "<%s>", tags[block->kind]);
        if (block->kind == BLOCK_TABLE) {
            for (size_t j = 0; j < block->cell_count; j += block->layout->column_count) {
                add_item(page, block->layout, &block->cells[j]);
            }
        } else {
            add_prose(page, block->cells);
        }
        text_format(page, "</%s>", tags[block->kind]);
    }
    document_free(document);
}
