/* Text for a terminal: wrapped to its width, up to 100 columns, and coloured if wanted. */
#ifndef OPSCOPE_MINER_DOCUMENT_TERMINAL_H
#define OPSCOPE_MINER_DOCUMENT_TERMINAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef enum {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_BAD,
    STYLE_NAME, /* of something in the program: bold, or code on a page */
    STYLE_CODE, /* more of its text: dim, or code on a page */
} Style;

/* Start from `(Terminal){.out = ..., .colour = ...}`. */
typedef struct {
    FILE *out;
    bool colour;
    size_t width; /* 0 until it has been asked */
    size_t column;
    size_t indent; /* of the lines that the current one wraps onto */
} Terminal;

/* True for a terminal, unless NO_COLOR is set or TERM is dumb. */
bool wants_colour(FILE *out);

/* The columns that printable text takes. */
size_t terminal_columns(const char *text);

/* Continues the line, with printable text. */
void terminal_print(Terminal *terminal, Style style, const char *text);

/* Pads the line up to a column, where its later lines will start too. */
void terminal_indent(Terminal *terminal, size_t column);

void terminal_newline(Terminal *terminal);

#endif
