#include "core/files/permissions.h"

#include <errno.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char ACCESS_LIST[] = "system.posix_acl_access";

static bool lacks_list(void) {
    return errno == ENODATA || errno == ENOTSUP;
}

/* The new file may have a list from its folder that the model has not. */
static bool copy_access_list(const char *model, int descriptor) {
    char list[1024];
    ssize_t length = getxattr(model, ACCESS_LIST, list, sizeof list);
    if (length >= 0) {
        return fsetxattr(descriptor, ACCESS_LIST, list, (size_t)length, 0) == 0;
    }
    return lacks_list() && (fremovexattr(descriptor, ACCESS_LIST) == 0 || lacks_list());
}

void copy_permissions(const char *model, int descriptor) {
    struct stat file;
    if (stat(model, &file) != 0) {
        return;
    }
    mode_t group = file.st_mode & (S_IRGRP | S_IWGRP);
    mode_t others = file.st_mode & (S_IROTH | S_IWOTH);
    if (fchown(descriptor, (uid_t)-1, file.st_gid) != 0 || !copy_access_list(model, descriptor)) {
        others &= group >> 3;
        group = others << 3;
    }
    fchmod(descriptor, S_IRUSR | S_IWUSR | group | others);
}
