#include "miner/report/formats.h"

#include "miner/report/tidy_export.h"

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
