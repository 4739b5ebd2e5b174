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

static int columns_of(const Prose *cell) {
    size_t columns = 0;
    for (size_t i = 0; i < cell->count; i++) {
        columns += cell->runs[i].text ? terminal_columns(cell->runs[i].text) : 0;
    }
    return (int)columns;
}

static int padding_of(const TableColumn *column, const Prose *cell) {
    int padding = column->width ? abs(column->width) - columns_of(cell) : 0;
    return padding > 0 ? padding : 0;
}

/* One very long name must not push every row apart. Its own row goes on in the next line. */
static void fit_column(TableColumn *column, size_t index, const DocumentBlock *table) {
    enum { WIDEST_FIT = 40 };
    int width = abs(column->width);
    for (size_t i = index; i < table->cell_count; i += table->layout->column_count) {
        int own = columns_of(&table->cells[i]);
        width = own > width && own <= WIDEST_FIT ? own : width;
    }
    column->width = column->width < 0 ? -width : width;
}

static void print_row(Terminal *terminal, const TableLayout *layout, const Prose *cells) {
    int spaces = 0; /* that wait for some text, so that no line ends in them */
    int planned_end = 0;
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
        planned_end += column->gap + abs(column->width);
        if (column->fits && columns_of(&cells[i]) > abs(column->width)) {
            terminal_newline(terminal);
            spaces = planned_end;
        }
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
    TableLayout fitted = *table->layout;
    const TableLayout *layout = &fitted;
    TableColumn *columns = allocate(fitted.column_count, sizeof *columns);
    for (size_t i = 0; i < fitted.column_count; i++) {
        columns[i] = fitted.columns[i];
        if (columns[i].fits) {
            fit_column(&columns[i], i, table);
        }
    }
    fitted.columns = columns;
    if (layout->has_header) {
        print_header(terminal, layout);
    }
    for (size_t i = 0; i < table->cell_count; i += layout->column_count) {
        if (layout->spacing == SPACE_ABOVE_EACH) {
            terminal_newline(terminal);
        }
        print_row(terminal, layout, &table->cells[i]);
    }
    free(columns);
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
