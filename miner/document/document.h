/* What people read: headings, sentences and tables, in no format yet. All text is taken literally,
 * so names and labels need no escaping. */
#ifndef OPSCOPE_MINER_DOCUMENT_DOCUMENT_H
#define OPSCOPE_MINER_DOCUMENT_DOCUMENT_H

#include "miner/base/sentences.h"
#include "miner/document/terminal.h"

/* Text in one style. One without text is a line break. */
typedef struct {
    Style style;
    char *text;
} TextRun;

/* A heading, a sentence or a cell. */
typedef struct {
    TextRun *runs;
    size_t count;
} Prose;

typedef enum { SHOWN_ALWAYS, SHOWN_IN_TERMINALS, SHOWN_ON_PAGES } Shown;

typedef struct {
    const char *title; /* with NULL, a page joins it to the column before */
    Style style;       /* for document_put */
    Shown shown;
    bool below; /* it starts a line of its own */
    /* In a terminal, it either starts at a column and wraps back to there, or follows a gap and is
     * padded to a width: on its left, or on its right for a negative width. */
    int at, gap, width;
    bool fits; /* its width grows to that of its widest cell */
} TableColumn;

typedef enum { SPACE_NONE, SPACE_ABOVE, SPACE_ABOVE_EACH } Spacing;

typedef struct {
    const TableColumn *columns; /* where none has a title, a page shows a list */
    size_t column_count;
    bool has_header; /* in a terminal too */
    Spacing spacing;
    const char *if_empty; /* a sentence; with NULL, an empty table goes, and its heading with it */
    const char *noun;     /* in "and 3 more sites"; may be NULL */
    int more_at;          /* the column of that line */
    bool more_is_apart;
} TableLayout;

#define COLUMNS(array) .columns = (array), .column_count = sizeof(array) / sizeof *(array)

typedef enum { BLOCK_TITLE, BLOCK_HEADING, BLOCK_SENTENCE, BLOCK_NOTE, BLOCK_TABLE } BlockKind;

typedef struct {
    BlockKind kind;
    bool is_apart; /* a terminal leaves a blank line above it */
    int indent;
    const TableLayout *layout;
    Prose *cells; /* row by row; all but tables have one */
    size_t cell_count;
} DocumentBlock;

/* Start from `(Document){.is_page = ...}`. Each renderer frees it. */
typedef struct {
    bool is_page; /* it is not for a terminal, and is read far from the command that made it */
    DocumentBlock *blocks;
    size_t count;
    size_t entries, most_entries; /* of the latest table */
} Document;

/* Both add nothing for empty text. The second frees the text. */
void prose_add(Prose *prose, Style style, const char *format, ...) FORMATS(3);
void prose_take(Prose *prose, Style style, char *text);
void prose_break(Prose *prose);

/* A Prose that is returned is empty, and can be filled until the document next grows. */
Prose *document_title(Document *document);
Prose *document_paragraph(Document *document);
Prose *document_sentence(Document *document); /* right under what came before */

/* The hint says how to read what follows, and may be NULL. */
void document_heading(Document *document, const char *title, const char *hint);
void document_notes(Document *document, const StringSet *notes);

/* The layout must outlive the document. Cells then fill the columns, row after row. */
void document_table(Document *document, const TableLayout *layout, size_t most_entries);
Prose *document_cell(Document *document);
void document_put(Document *document, const char *format, ...) FORMATS(2);

/* Counts one more entry of the table, and says whether there is room for its cells. */
bool document_entry(Document *document);

/* Ends a table whose entries were counted. The format ends the line on those that had no room. */
void document_end_table(Document *document, const char *format, ...) FORMATS(2);

void document_free(Document *document);

#endif
