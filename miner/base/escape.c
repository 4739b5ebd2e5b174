#include "miner/base/escape.h"

#include "core/base/spreadsheet.h"
#include "miner/base/sentences.h"

#include <stdlib.h>

static void add_byte(Text *text, char byte) {
    text_append(text, (Span){&byte, 1});
}

void add_html_text(Text *text, const char *string) {
    char *printable = printable_copy(string);
    for (const char *at = printable; *at; at++) {
        if (strchr("&<>\"'", *at)) {
            text_format(text, "&#%d;", *at);
        } else {
            add_byte(text, *at);
        }
    }
    free(printable);
}

static bool is_markdown_syntax(const char *start, const char *at) {
    size_t before = (size_t)(at - start);
    if (strchr("\\`*_[]<>&|~$#", *at)) {
        return true;
    }
    /* Addresses and emoji. */
    if (*at == ':' || (*at == '.' && before >= 3 && strncasecmp(at - 3, "www", 3) == 0)) {
        return at[1] != ' ' && at[1] != '\0';
    }
    /* The markers of lists and headings. */
    if (*at == '.' || *at == ')') {
        return strspn(start, "0123456789") == before && (at[1] == ' ' || at[1] == '\0');
    }
    return before == 0 && strchr("-+=", *at);
}

void add_markdown_text(Text *text, const char *string) {
    char *printable = printable_copy(string);
    const char *start = printable + strspn(printable, " ");
    for (const char *at = start; *at; at++) {
        text_add(text, is_markdown_syntax(start, at) ? "\\" : "");
        add_byte(text, *at);
        /* GitHub finds @people and #issues after parsing, so only a zero-width space hides them. */
        text_add(text, *at == '@' || *at == '#' ? "&#8203;" : "");
    }
    free(printable);
}

static void add_fence(Text *text, const char *code) {
    size_t longest = 0;
    for (const char *at = code; (at = strchr(at, '`'));) {
        size_t run = strspn(at, "`");
        longest = run > longest ? run : longest;
        at += run;
    }
    for (size_t i = 0; i <= longest; i++) {
        add_byte(text, '`');
    }
}

void add_markdown_code(Text *text, const char *string, bool is_in_table) {
    if (!string[0]) {
        return;
    }
    char *code = printable_copy(string);
    const char *padding = strchr(code, '`') || code[0] == ' ' ? " " : "";
    add_fence(text, code);
    text_add(text, padding);
    for (const char *at = code; *at; at++) {
        text_append(text, *at == '|' && is_in_table ? span_of("\\|") : (Span){at, 1});
    }
    text_add(text, padding);
    add_fence(text, code);
    free(code);
}

void add_csv_text(Text *text, const char *string) {
    char *printable = printable_copy(string);
    const char *quote = strpbrk(printable, ",;\"") ? "\"" : "";
    text_add(text, quote);
    for (const char *at = printable; *at; at++) {
        text_add(text, needs_apostrophe(printable, at, GUARD_FORMULAS) ? "'" : "");
        text_append(text, *at == '"' ? span_of("\"\"") : (Span){at, 1});
    }
    text_add(text, quote);
    free(printable);
}
