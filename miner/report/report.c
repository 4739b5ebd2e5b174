#include "miner/report/report.h"

#include "miner/report/tidy_export.h"

#include <errno.h>
#include <stdlib.h>

static const struct {
    const char *name;
    Renderer *render;
} formats[] = {
    {"text", render_text},     {"json", render_json},         {"tidy", render_tidy},
    {"csv", render_csv},       {"markdown", render_markdown}, {"html", render_html},
    {"folded", render_folded},
};

Renderer *find_renderer(const char *format) {
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (strcmp(formats[i].name, format) == 0) {
            return formats[i].render;
        }
    }
    return NULL;
}

void write_text(Text *text, FILE *out) {
    char *string = text_release(text);
    (void)fputs(string, out);
    free(string);
}

void print_notes_aside(const Findings *findings) {
    for (size_t i = 0; i < findings->notes.count; i++) {
        (void)fprintf(stderr, "%s: %s\n", program_invocation_short_name, findings->notes.items[i]);
    }
}
