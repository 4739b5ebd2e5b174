#include "miner/document/renderers.h"

#include <stdlib.h>

/* After so many spaces, at which the line may wrap. */
static void print_prose(Terminal *terminal, const Prose *prose, int spaces) {
    size_t indent = terminal->indent;
    for (size_t i = 0; i < prose->count; i++, spaces = 0) {
        const TextRun *run = &prose->runs[i];
        if (run->text) {
            char *text = format_string("%*s%s", spaces, "", run->text);
            terminal_print(terminal, run->style, text);
            free(text);
        } else {
            terminal_newline(terminal);
            terminal_indent(terminal, indent);
        }
    }
}

/* Columns that have a width hold figures and routines, where a byte is a column. */
static int padding_of(const TableColumn *column, const Prose *cell) {
    int padding = abs(column->width);
    for (size_t i = 0; i < cell->count && padding > 0; i++) {
        padding -= (int)strlen(cell->runs[i].text);
    }
    return padding > 0 ? padding : 0;
}

static void print_row(Terminal *terminal, const TableLayout *layout, const Prose *cells) {
    int spaces = 0; /* that wait for some text, so that no line ends in them */
    for (size_t i = 0; i < layout->column_count; i++) {
        const TableColumn *column = &layout->columns[i];
        if (column->shown == SHOWN_ON_PAGES) {
            continue;
        }
        int padding = padding_of(column, &cells[i]);
        spaces += column->gap + (column->width > 0 ? padding : 0);
        if (cells[i].count > 0) {
            if (column->below && terminal->column > 0) {
                terminal_newline(terminal);
            }
            if (column->at > 0) {
                terminal_indent(terminal, (size_t)column->at);
            }
            print_prose(terminal, &cells[i], column->at > 0 ? 0 : spaces);
            spaces = 0;
        }
        spaces += column->width < 0 ? padding : 0;
    }
    terminal_newline(terminal);
}

static void print_header(Terminal *terminal, const TableLayout *layout) {
    Document titles = {0};
    document_table(&titles, layout, 1);
    for (size_t i = 0; i < layout->column_count; i++) {
        const char *title = layout->columns[i].title;
        prose_add(document_cell(&titles), STYLE_DIM, "%s", title ? title : "");
    }
    print_row(terminal, layout, titles.blocks->cells);
    document_free(&titles);
}

static void print_table(Terminal *terminal, const DocumentBlock *table) {
    const TableLayout *layout = table->layout;
    if (layout->has_header) {
        print_header(terminal, layout);
    }
    for (size_t i = 0; i < table->cell_count; i += layout->column_count) {
        if (layout->spacing == SPACE_ABOVE_EACH) {
            terminal_newline(terminal);
        }
        print_row(terminal, layout, &table->cells[i]);
    }
}

void write_as_text(Document *document, bool colour, FILE *out) {
    Terminal terminal = {.out = out, .colour = colour};
    for (size_t i = 0; i < document->count; i++) {
        const DocumentBlock *block = &document->blocks[i];
        if (block->is_apart) {
            terminal_newline(&terminal);
        }
        if (block->kind == BLOCK_NOTE) {
            terminal_print(&terminal, STYLE_WARNING, "!");
        }
        if (block->kind == BLOCK_TABLE) {
            print_table(&terminal, block);
        } else {
            terminal_indent(&terminal, (size_t)block->indent);
            print_prose(&terminal, block->cells, 0);
            terminal_newline(&terminal);
        }
    }
    document_free(document);
}
