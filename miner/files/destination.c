#include "miner/files/destination.h"

#include "miner/files/rows/layout.h"
#include "miner/files/tidy/tidy.h"

#include <sys/stat.h>
#include <unistd.h>

static bool is_filled_file(const char *path, struct stat *file) {
    return path && strcmp(path, "-") != 0 && stat(path, file) == 0 && S_ISREG(file->st_mode) &&
           file->st_size > 0;
}

static bool is_tidy_sites(const Table *table) {
    const char *extension = strrchr(table_name(table), '.');
    return extension && strcmp(extension, TIDY_SITES_SUFFIX) == 0 &&
           table_has_column(table, "site") && table_ends_with(table, "flops");
}

static Content content_of_table(const Table *table) {
    if (trace_layout.recognises(table)) {
        return CONTENT_TRACE;
    }
    if (summary_layout.recognises(table)) {
        return CONTENT_SUMMARY;
    }
    return tidy_layout.recognises(table) || is_tidy_sites(table) ? CONTENT_TIDY : CONTENT_TEXT;
}

Content content_of(const char *path) {
    struct stat file;
    if (!is_filled_file(path, &file)) {
        return CONTENT_NONE;
    }
    Error ignored;
    Source *source = source_open(path, NULL, &ignored);
    if (!source) {
        return CONTENT_UNREADABLE;
    }
    source_close(source);
    /* A page's lines are too long for a table. */
    Table *table = table_open(path, NULL, &ignored);
    Content content = table ? content_of_table(table) : CONTENT_TEXT;
    table_close(table);
    return content;
}

static bool is_same_file(const struct stat *file, const char *path) {
    struct stat other;
    int status = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(path, &other);
    return status == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

bool may_replace(const char *path, Content written, char *const *inputs, size_t input_count,
                 Error *error) {
    static const char *const descriptions[] = {
        [CONTENT_TRACE] = "is a trace",
        [CONTENT_SUMMARY] = "is a summary",
        [CONTENT_TIDY] = "belongs to a tidy trace",
        [CONTENT_UNREADABLE] = "cannot be read as text, and may hold a trace",
        [CONTENT_TEXT] = "is some other file",
    };
    struct stat file;
    if (!is_filled_file(path, &file)) {
        return true;
    }
    for (size_t i = 0; i < input_count; i++) {
        if (is_same_file(&file, inputs[i])) {
            return fail(error, "%s: is also an input, and writing would destroy it", path);
        }
    }
    Content found = content_of(path);
    if (found == written || found == CONTENT_NONE ||
        (found == CONTENT_TEXT && written == CONTENT_TIDY)) {
        return true;
    }
    if (written == CONTENT_SUMMARY) {
        return fail(error,
                    "%s: is not a summary, so it is left alone. The usage is --save SUMMARY "
                    "TRACE...; to replace this file, remove it first",
                    path);
    }
    return fail(error, "%s: %s, so it is left alone. Name another file, or remove it first", path,
                descriptions[found]);
}
