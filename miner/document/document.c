#include "miner/document/document.h"

#include "miner/base/units.h"

#include <stdlib.h>

static void add_run(Prose *prose, TextRun run) {
    prose->runs = with_room(prose->runs, prose->count, sizeof run);
    prose->runs[prose->count++] = run;
}

/* Takes the text over. */
static void add_text(Prose *prose, Style style, char *printable) {
    if (printable[0]) {
        add_run(prose, (TextRun){style, printable});
    } else {
        free(printable);
    }
}

void prose_add(Prose *prose, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_text(prose, style, format_printable(format, arguments));
    va_end(arguments);
}

void prose_take(Prose *prose, Style style, char *text) {
    prose_add(prose, style, "%s", text);
    free(text);
}

void prose_break(Prose *prose) {
    add_run(prose, (TextRun){0});
}

static DocumentBlock *latest_block(Document *document) {
    return &document->blocks[document->count - 1];
}

static void add_block(Document *document, DocumentBlock block) {
    document->blocks = with_room(document->blocks, document->count, sizeof block);
    document->blocks[document->count++] = block;
}

static void drop_block(Document *document) {
    DocumentBlock *block = &document->blocks[--document->count];
    for (size_t i = 0; i < block->cell_count; i++) {
        for (size_t j = 0; j < block->cells[i].count; j++) {
            free(block->cells[i].runs[j].text);
        }
        free(block->cells[i].runs);
    }
    free(block->cells);
}

Prose *document_cell(Document *document) {
    DocumentBlock *block = latest_block(document);
    block->cells = with_room(block->cells, block->cell_count, sizeof(Prose));
    block->cells[block->cell_count] = (Prose){0};
    return &block->cells[block->cell_count++];
}

static Prose *add_prose(Document *document, BlockKind kind, bool is_apart, int indent) {
    add_block(document, (DocumentBlock){.kind = kind, .is_apart = is_apart, .indent = indent});
    return document_cell(document);
}

Prose *document_title(Document *document) {
    return add_prose(document, BLOCK_TITLE, false, 0);
}

Prose *document_paragraph(Document *document) {
    return add_prose(document, BLOCK_SENTENCE, document->count > 0, 0);
}

Prose *document_sentence(Document *document) {
    return add_prose(document, BLOCK_SENTENCE, false, 0);
}

void document_heading(Document *document, const char *title, const char *hint) {
    Prose *heading = add_prose(document, BLOCK_HEADING, true, 0);
    prose_add(heading, STYLE_BOLD, "%s", title);
    if (hint) {
        prose_add(heading, STYLE_DIM, " (%s)", hint);
    }
}

void document_notes(Document *document, const StringSet *notes) {
    for (size_t i = 0; i < notes->count; i++) {
        prose_add(add_prose(document, BLOCK_NOTE, i == 0, 2), STYLE_WARNING, "%s", notes->items[i]);
    }
}

void document_table(Document *document, const TableLayout *layout, size_t most_entries) {
    add_block(document, (DocumentBlock){.kind = BLOCK_TABLE,
                                        .is_apart = layout->spacing == SPACE_ABOVE,
                                        .layout = layout});
    document->entries = 0;
    document->most_entries = most_entries;
}

void document_put(Document *document, const char *format, ...) {
    const DocumentBlock *table = latest_block(document);
    Style style = table->layout->columns[table->cell_count % table->layout->column_count].style;
    va_list arguments;
    va_start(arguments, format);
    add_text(document_cell(document), style, format_printable(format, arguments));
    va_end(arguments);
}

bool document_entry(Document *document) {
    return document->entries++ < document->most_entries;
}

static void replace_empty_table(Document *document, const char *sentence) {
    drop_block(document);
    if (sentence) {
        prose_add(document_paragraph(document), STYLE_PLAIN, "%s", sentence);
    } else if (document->count > 0 && latest_block(document)->kind == BLOCK_HEADING) {
        drop_block(document);
    }
}

void document_end_table(Document *document, const char *format, ...) {
    const TableLayout *layout = latest_block(document)->layout;
    if (document->entries == 0) {
        replace_empty_table(document, layout->if_empty);
    } else if (document->entries > document->most_entries) {
        size_t more = document->entries - document->most_entries;
        Prose *line = add_prose(document, BLOCK_SENTENCE, layout->more_is_apart, layout->more_at);
        prose_add(line, STYLE_DIM, "and %s more", show_count(more).text);
        if (layout->noun) {
            prose_add(line, STYLE_DIM, " %s%s", layout->noun, plural(more));
        }
        va_list arguments;
        va_start(arguments, format);
        add_text(line, STYLE_DIM, format_printable(format, arguments));
        va_end(arguments);
    }
}

void document_free(Document *document) {
    while (document->count > 0) {
        drop_block(document);
    }
    free(document->blocks);
    document->blocks = NULL;
}
