#include "miner/files/tidy/tidy.h"

#include "core/base/spreadsheet.h"
#include "miner/base/memory.h"

#include <stdlib.h>

const char *const tidy_column_names[TIDY_COLUMN_COUNT] = {
    "run_id", "step", "backend", "dist", "M",   "K",    "N",
    "numel",  "site", "role",    "stat", "idx", "value"};

void tidy_add_cell(Text *row, const char *raw) {
    Text printable = {0};
    text_add_printable(&printable, raw);
    char *string = text_release(&printable);
    const char *quote = strpbrk(string, ",;\"") ? "\"" : "";
    text_add(row, quote);
    for (const char *at = string; *at; at++) {
        text_add(row, needs_apostrophe(string, at, GUARD_REVERSIBLY) ? "'" : "");
        text_add(row, *at == '"' ? "\"" : "");
        text_append(row, (Span){at, 1});
    }
    text_add(row, quote);
    free(string);
}

char *tidy_cell_string(Span cell) {
    Text guarded = {0};
    Text plain = {0};
    text_append(&guarded, cell);
    const char *string = text_string(&guarded);
    for (const char *at = string; *at; at++) {
        if (*at != '\'' || !needs_apostrophe(string, at, GUARD_REVERSIBLY)) {
            text_append(&plain, (Span){at, 1});
        }
    }
    plain.failed |= guarded.failed;
    text_free(&guarded);
    return text_release(&plain);
}
