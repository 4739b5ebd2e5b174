#include "core/base/file.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool text_add_file(Text *text, const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    char bytes[2048];
    ssize_t length;
    while ((length = read(file, bytes, sizeof bytes)) > 0) {
        text_append(text, (Span){bytes, (size_t)length});
    }
    close(file);
    return length == 0 && !text->failed;
}

int open_regular_file(const char *path, int flags) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) ? open(path, flags | O_CLOEXEC) : -1;
}

char *real_path(const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? strdup(resolved) : NULL;
}
