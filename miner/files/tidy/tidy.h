/* The tidy layout, a row per sketch element, as its reader and the export both need it.
 * docs/formats.md describes it. */
#ifndef OPSCOPE_MINER_FILES_TIDY_TIDY_H
#define OPSCOPE_MINER_FILES_TIDY_TIDY_H

#include "core/base/text.h"

typedef enum {
    TIDY_RUN,
    TIDY_STEP,
    TIDY_BACKEND,
    TIDY_DIST,
    TIDY_M,
    TIDY_K,
    TIDY_N,
    TIDY_NUMEL,
    TIDY_SITE,
    TIDY_ROLE,
    TIDY_STAT,
    TIDY_IDX,
    TIDY_VALUE,
    TIDY_COLUMN_COUNT
} TidyColumn;

extern const char *const tidy_column_names[TIDY_COLUMN_COUNT];

#define TIDY_SITES_SUFFIX ".sites"

/* Appends a name or label as one CSV cell, with an apostrophe before anything that a spreadsheet
 * would take for a formula, a number or a date. Unlike add_csv_text, this can be undone. */
void tidy_add_cell(Text *row, const char *raw);

/* The string that an unquoted cell stands for. The caller frees it. */
char *tidy_cell_string(Span cell);

#endif
