#include "core/files/marks.h"

#include "core/base/directory.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

MarkPath mark_path(const char *kind, uint64_t key) {
    MarkPath path;
    Text text = {.data = path.text, .capacity = sizeof path.text};
    text_add(&text, "/dev/shm/opscope-");
    text_add(&text, kind);
    text_add(&text, "-");
    text_add(&text, digits_of(key).text);
    return path;
}

void visit_own_marks(const char *kind, MarkVisitor *visit, void *context) {
    Directory folder = {.descriptor = open("/dev/shm", O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    for (const char *name; (name = directory_next(&folder));) {
        const char *dash = strrchr(name, '-');
        uint64_t key = dash ? strtoull(dash + 1, NULL, 10) : 0;
        MarkPath path = mark_path(kind, key);
        struct stat mark;
        if (strcmp(name, base_name(path.text)) == 0 && lstat(path.text, &mark) == 0 &&
            mark.st_uid == geteuid()) {
            visit(key, time(NULL) - mark.st_mtime, context);
        }
    }
    if (folder.descriptor >= 0) {
        close(folder.descriptor);
    }
}
