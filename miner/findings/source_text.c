#include "miner/findings/source_text.h"

#include "core/content/fingerprint.h"
#include "miner/base/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

enum { MOST_BYTES = 8 << 20 };

typedef struct {
    char **lines;
    size_t count;
} SourceFile;

static void read_lines(const char *path, uint64_t changed_after, SourceFile *file) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MOST_BYTES ||
        status.st_size == 0) {
        return;
    }
    double changed = 1e9 * (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec;
    FILE *stream =
        changed_after == 0 || changed <= (double)changed_after ? fopen(path, "re") : NULL;
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length = 0; stream && (length = getline(&line, &capacity, stream)) >= 0;) {
        while (length > 0 && isspace((unsigned char)line[length - 1])) {
            line[--length] = '\0';
        }
        file->lines = with_room(file->lines, file->count, sizeof(char *));
        file->lines[file->count++] = copy_string(line);
    }
    free(line);
    if (stream) {
        (void)fclose(stream);
    }
}

/* NULL where the frame's line is not to be had. */
static const SourceFile *file_of(Sources *sources, const Frame *frame) {
    MapEntry *entry = map_entry(&sources->files, fingerprint_bytes(0, span_of(frame->file)));
    if (!entry->pointer) {
        entry->pointer = allocate(1, sizeof(SourceFile));
        read_lines(frame->file, sources->changed_after, entry->pointer);
    }
    const SourceFile *file = entry->pointer;
    return frame->line > 0 && frame->line <= file->count ? file : NULL;
}

static size_t indentation(const char *line) {
    return strspn(line, " \t");
}

const char *source_line(Sources *sources, const Frame *frame) {
    const SourceFile *file = file_of(sources, frame);
    const char *line = file ? file->lines[frame->line - 1] : frame->code;
    return line + indentation(line);
}

static bool has_loop_keyword(const char *line) {
    static const char *const keywords[] = {"for", "while", "do", NULL};
    while (*line && *line != '#') {
        size_t length = 0;
        while (isalnum((unsigned char)line[length]) || line[length] == '_') {
            length++;
        }
        for (const char *const *keyword = keywords; *keyword; keyword++) {
            if (length == strlen(*keyword) && strncasecmp(line, *keyword, length) == 0) {
                return true;
            }
        }
        line += length > 0 ? length : 1;
    }
    return false;
}

Loop source_loop(Sources *sources, const Frame *frame) {
    const SourceFile *file = file_of(sources, frame);
    size_t depth = SIZE_MAX;
    for (size_t number = frame->line; file && number > 0 && depth > 0; number--) {
        const char *line = file->lines[number - 1];
        char first = line[indentation(line)];
        if (first && !strchr("#%!/*{", first) && indentation(line) < depth) {
            depth = indentation(line);
            if (has_loop_keyword(line)) {
                return LOOP_AROUND;
            }
        }
    }
    return file ? LOOP_NONE : LOOP_UNKNOWN;
}

bool line_calls(const char *text, const Frame *frame) {
    const char *package_end =
        frame_language(frame) == LANGUAGE_R ? strstr(frame->function, "::") : NULL;
    const char *function = package_end ? package_end + strlen("::") : frame->function;
    size_t length = strlen(function);
    for (const char *at = text; length > 0 && (at = strstr(at, function)); at++) {
        if (at[length] == '(' &&
            (at == text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_'))) {
            return true;
        }
    }
    return false;
}

bool source_passes_function(Sources *sources, const Frame *line, const Frame *function) {
    enum { NEARBY_LINES = 20 };
    const SourceFile *file = file_of(sources, line);
    size_t length = strlen(function->function);
    for (size_t above = 0; file && length > 0 && above < NEARBY_LINES && above < line->line;
         above++) {
        const char *text = file->lines[line->line - 1 - above];
        for (const char *at = text; (at = strstr(at, function->function)); at++) {
            if (at > text && at[-1] == '.' && strchr(" ,)]}", at[length])) {
                return true;
            }
        }
    }
    return false;
}

void sources_free(Sources *sources) {
    for (MapEntry *entry = NULL; (entry = map_next(&sources->files, entry));) {
        SourceFile *file = entry->pointer;
        for (size_t i = 0; i < file->count; i++) {
            free(file->lines[i]);
        }
        free((void *)file->lines);
    }
    map_free_with_pointers(&sources->files);
}
