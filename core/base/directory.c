#include "core/base/directory.h"

#include <dirent.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

const char *directory_next(Directory *directory) {
    if (directory->at == directory->length) {
        long length = syscall(SYS_getdents64, directory->descriptor, directory->entries,
                              sizeof directory->entries);
        if (length <= 0) {
            return NULL;
        }
        directory->at = 0;
        directory->length = (size_t)length;
    }
    const char *entry = directory->entries + directory->at;
    unsigned short entry_bytes;
    memcpy(&entry_bytes, entry + offsetof(struct dirent64, d_reclen), sizeof entry_bytes);
    directory->at += entry_bytes;
    return entry + offsetof(struct dirent64, d_name);
}
