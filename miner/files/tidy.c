#include "miner/files/tidy.h"

#include "miner/base/memory.h"

const char *const tidy_column_names[TIDY_COLUMN_COUNT] = {
    "run_id", "step", "backend", "dist", "M",   "K",    "N",
    "numel",  "site", "role",    "stat", "idx", "value"};

/* Apostrophes are passed over, so a string that has its own gets one more and keeps them. */
static bool needs_guard(const char *piece) {
    const char *start = piece + strspn(piece, "' \"");
    char after_number = start[strspn(start, "0123456789.,:/+-eE% ")];
    bool is_number = *start && strchr("0123456789.", *start) && !after_number;
    return is_number || (*start && strchr("=+-@\t\r", *start));
}

/* Some locales split cells at semicolons. */
static bool starts_piece(const char *string, const char *at) {
    return at == string || at[-1] == ';';
}

void tidy_add_cell(Text *row, const char *string) {
    const char *quote = strpbrk(string, ",;\"\t\r\n") ? "\"" : "";
    text_add(row, quote);
    for (const char *at = string; *at;) {
        text_add(row, starts_piece(string, at) && needs_guard(at) ? "'" : "");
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
        if (*at != '\'' || !starts_piece(string, at) || !needs_guard(at)) {
            text_append(&plain, (Span){at, 1});
        }
    }
    plain.failed |= guarded.failed;
    text_free(&guarded);
    return text_release(&plain);
}
