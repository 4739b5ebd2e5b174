#include "miner/report/formats.h"

#include "miner/report/tidy_export.h"

#include <fnmatch.h>

/* A format's name, which is that of its renderer too, and the files that it is meant for. */
#define EACH_FORMAT(FORMAT)                                                                        \
    FORMAT(text, "*.txt")                                                                          \
    FORMAT(json, "*.json")                                                                         \
    FORMAT(csv, "*.csv")                                                                           \
    FORMAT(markdown, "*.@(md|markdown)")                                                           \
    FORMAT(html, "*.htm?(l)")                                                                      \
    FORMAT(folded, "*.folded")                                                                     \
    FORMAT(tidy, "*.tidy")

#define NAME(name, files) #name,
#define RENDERER(name, files) render_##name,
#define FILES(name, files) files,

const char *const FORMAT_NAMES[] = {EACH_FORMAT(NAME) NULL};
Renderer *const FORMAT_RENDERERS[] = {EACH_FORMAT(RENDERER)};

Renderer *renderer_for_file(const char *path) {
    static const char *const patterns[] = {EACH_FORMAT(FILES) NULL};
    for (size_t i = 0; path && patterns[i]; i++) {
        if (fnmatch(patterns[i], path, FNM_EXTMATCH | FNM_CASEFOLD) == 0) {
            return FORMAT_RENDERERS[i];
        }
    }
    return render_text;
}
