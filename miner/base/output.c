#include "miner/base/output.h"

#include "miner/base/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void print_error(const Error *error) {
    Text message = {0};
    text_add_printable(&message, error->message);
    (void)fprintf(stderr, "%s: %s\n", program_invocation_short_name, text_string(&message));
    text_free(&message);
}

static bool is_same_file(const struct stat *file, const char *path) {
    struct stat other;
    int status = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(path, &other);
    return status == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

FILE *open_output(const char *path, char *const *inputs, size_t input_count, Error *error) {
    if (!path || strcmp(path, "-") == 0) {
        return stdout;
    }
    struct stat existing;
    if (stat(path, &existing) == 0 && S_ISREG(existing.st_mode)) {
        for (size_t i = 0; i < input_count; i++) {
            if (is_same_file(&existing, inputs[i])) {
                fail(error, "%s: is also an input, and writing would destroy it", path);
                return NULL;
            }
        }
    }
    FILE *out = fopen(path, "we");
    if (!out) {
        fail(error, "%s: cannot write: %s", path, strerror(errno));
    }
    return out;
}

bool close_output(FILE *out, const char *path, Error *error) {
    const char *name = out == stdout ? "standard output" : path;
    bool written = fflush(out) == 0 && !ferror(out);
    if (out != stdout && fclose(out) != 0) {
        written = false;
    }
    return written || fail(error, "%s: cannot write: %s", name, strerror(errno));
}

void write_text(Text *text, FILE *out) {
    char *string = text_release(text);
    (void)fputs(string, out);
    free(string);
}
