#include "core/cache/private_folder.h"

#include "core/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool make_folders(const char *path) {
    char *copy = strdup(path);
    for (char *slash = copy; slash && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(copy, S_IRWXU);
        *slash = '/';
    }
    free(copy);
    return mkdir(path, S_IRWXU) == 0 || errno == EEXIST;
}

int open_private_folder(const char *path, const char **cause) {
    const int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
    int folder = open(path, flags);
    if (folder < 0 && errno == ENOENT && make_folders(path)) {
        folder = open(path, flags);
    }
    struct stat status;
    if (folder < 0 || fstat(folder, &status) != 0) {
        *cause = cause_of(errno);
    } else if (status.st_uid != geteuid()) {
        *cause = "it belongs to another user";
    } else if (status.st_mode & (S_IWGRP | S_IWOTH)) {
        *cause = "others can write to it (chmod go-w mends that)";
    } else {
        return folder;
    }
    if (folder >= 0) {
        close(folder);
    }
    return -1;
}
