#include "miner/files/save.h"

#include "miner/base/output.h"
#include "miner/files/layout.h"
#include "miner/files/summary_writer.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(const char *path, Error *error) {
    return fail(error, "%s: cannot write: %s", path, strerror(errno));
}

static bool may_replace(const char *path, const struct stat *file, const StringSet *inputs,
                        Error *error) {
    for (size_t i = 0; i < inputs->count; i++) {
        struct stat input;
        if (stat(inputs->items[i], &input) == 0 && input.st_dev == file->st_dev &&
            input.st_ino == file->st_ino) {
            return fail(error, "%s: is also an input, and saving would replace it", path);
        }
    }
    if (access(path, R_OK | W_OK) != 0) {
        return cannot_write(path, error);
    }
    if (file->st_size == 0) {
        return true;
    }
    Table *table = table_open(path, error);
    bool is_summary = table && summary_layout.recognises(table);
    if (table) {
        table_close(table);
    }
    return is_summary ||
           fail(error,
                "%s: is not a summary, so it is left alone. The usage is --save SUMMARY TRACE...; "
                "to replace this file, remove it first",
                path);
}

static mode_t new_file_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool write_and_close(const Mining *mining, bool with_times, FILE *out, const char *path,
                            Error *error) {
    Error closing;
    bool written = summary_write(mining, with_times, out, error);
    return close_output(out, path, written ? error : &closing) && written;
}

static bool replace(const Mining *mining, bool with_times, const char *path, mode_t mode,
                    Error *error) {
    char *resolved = realpath(path, NULL); /* a link stays a link */
    const char *target = resolved ? resolved : path;
    Text name = {0};
    text_format(&name, "%s.XXXXXX", target);
    char *temporary = text_release(&name);
    int descriptor = mkstemp(temporary);
    bool saved = false;
    if (descriptor < 0) {
        cannot_write(path, error);
    } else {
        (void)fchmod(descriptor, mode); /* some file systems have no modes */
        FILE *out = checked(fdopen(descriptor, "w"));
        saved = write_and_close(mining, with_times, out, path, error) &&
                (rename(temporary, target) == 0 || cannot_write(path, error));
        if (!saved) {
            unlink(temporary);
        }
    }
    free(temporary);
    free(resolved);
    return saved;
}

bool summary_save(const Mining *mining, bool with_times, const char *path, Error *error) {
    struct stat file;
    bool is_stream = strcmp(path, "-") == 0;
    if (!is_stream && stat(path, &file) != 0) {
        return replace(mining, with_times, path, new_file_mode(), error);
    }
    if (!is_stream && S_ISREG(file.st_mode)) {
        return may_replace(path, &file, &mining->inputs, error) &&
               replace(mining, with_times, path, file.st_mode & 0777, error);
    }
    FILE *out = open_output(path, NULL, 0, error);
    return out && write_and_close(mining, with_times, out, path, error);
}
