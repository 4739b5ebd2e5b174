#include "core/cache/folder_files.h"

#include "core/base/directory.h"
#include "core/base/mix.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { KEY_DIGITS = 32 };

FolderCount folder_count_of(uint64_t value) {
    return (FolderCount){value, mix(0, value)};
}

bool folder_count_read(int file, FolderCountKind kind, uint64_t *value) {
    FolderCount count = {0};
    bool is_known =
        pread(file, &count, sizeof count, (off_t)(kind * sizeof count)) == sizeof count &&
        count.check == folder_count_of(count.value).check;
    *value = is_known ? count.value : 0;
    return is_known;
}

int folder_count_lock(int file, FolderCountKind kind, short type, bool waits) {
    return fcntl(file, waits ? F_OFD_SETLKW : F_OFD_SETLK,
                 &(struct flock){.l_type = type,
                                 .l_start = (off_t)(kind * sizeof(FolderCount)),
                                 .l_len = sizeof(FolderCount)});
}

void visit_entries(int folder, EntryVisitor *visit, void *state) {
    Directory listing = {.descriptor = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    for (const char *name; (name = directory_next(&listing));) {
        struct stat file;
        if (strspn(name, "0123456789abcdef") == KEY_DIGITS &&
            strcmp(name + KEY_DIGITS, ENTRY_SUFFIX) == 0 &&
            fstatat(folder, name, &file, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(file.st_mode)) {
            visit(state, folder, name, &file);
        }
    }
    if (listing.descriptor >= 0) {
        close(listing.descriptor);
    }
}
