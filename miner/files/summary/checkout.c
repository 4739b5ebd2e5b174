#include "miner/files/summary/checkout.h"

#include "miner/base/memory.h"

#include <stdlib.h>
#include <unistd.h>

/* These two return the length of the root's name in a resolved path, or 0 for none. */
static size_t workspace_length(const char *file) {
    const char *given = getenv("GITHUB_WORKSPACE");
    char *workspace = given ? realpath(given, NULL) : NULL;
    size_t length = workspace ? strlen(workspace) : 0;
    bool inside = workspace && strncmp(file, workspace, length) == 0 && file[length] == '/';
    free(workspace);
    return inside ? length : 0;
}

static size_t git_root_length(const char *file) {
    for (size_t length = strlen(file); --length > 0;) {
        char *marker = file[length] == '/' ? format_string("%.*s/.git", (int)length, file) : NULL;
        bool is_root = marker && access(marker, F_OK) == 0;
        free(marker);
        if (is_root) {
            return length;
        }
    }
    return 0;
}

bool add_checkout_path(const char *file, Text *path) {
    if (file[0] != '/') {
        text_add(path, file);
        return true;
    }
    /* A compiler may name it "/project/build/../src/model.c". */
    char *resolved = realpath(file, NULL);
    file = resolved ? resolved : file;
    size_t root = workspace_length(file);
    root = root ? root : git_root_length(file);
    if (root > 0) {
        text_add(path, file + root + 1);
    }
    free(resolved);
    return root > 0;
}

static void add_installed_file(const Frame *frame, Text *path) {
    Frame tail = *frame;
    for (size_t start = strlen(frame->file); start-- > 0;) {
        tail.file = frame->file + start;
        if (tail.file[0] == '/' && !frame_is_users(&tail)) {
            text_format(path, "...%s", tail.file);
            return;
        }
    }
    text_add(path, frame->file);
}

void add_portable_file(const Frame *frame, Text *path) {
    if (frame->line > 0 && !frame_is_users(frame)) {
        add_installed_file(frame, path);
    } else if (!add_checkout_path(frame->file, path)) {
        text_add(path, base_name(frame->file));
    }
}
