#include "miner/files/tidy.h"

#include "core/base/spreadsheet.h"
#include "miner/base/memory.h"

const char *const tidy_column_names[TIDY_COLUMN_COUNT] = {
    "run_id", "step", "backend", "dist", "M",   "K",    "N",
    "numel",  "site", "role",    "stat", "idx", "value"};

void tidy_add_cell(Text *row, const char *string) {
    const char *quote = strpbrk(string, ",;\"\t\r\n") ? "\"" : "";
    text_add(row, quote);
    for (const char *at = string; *at;) {
        text_add(row, needs_apostrophe(string, at, GUARD_REVERSIBLY) ? "'" : "");
        text_add(row, *at == '"' ? "\"" : "");
        size_t length = (unsigned char)*at < 0x80 ? 1 : printable_length(at);
        if (length > 0) {
            text_append(row, (Span){at, length});
        } else {
            text_add_printable(row, (char[]){*at, '\0'});
        }
        at += length > 0 ? length : 1;
    }
    text_add(row, quote);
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
