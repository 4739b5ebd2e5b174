#include "core/files/loss_mark.h"

#include <sys/stat.h>
#include <unistd.h>

/* Ranks start a little apart. A mark from before that is of another run with the same name. */
static const uint64_t SLACK_SECONDS = 60;

typedef struct {
    char text[64];
} MarkPath;

static MarkPath path_of(uint64_t run, uint64_t job) {
    MarkPath path;
    Text text = {.data = path.text, .capacity = sizeof path.text};
    text_add(&text, "/dev/shm/opscope-lost-");
    text_add(&text, digits_of(job ? job : run).text);
    return path;
}

void loss_mark_leave(uint64_t run, uint64_t job, const char *cause) {
    unlink(path_of(run, job).text);
    (void)!symlink(cause, path_of(run, job).text);
}

bool loss_mark_find(const TraceHead *head, Text *cause) {
    MarkPath path = path_of(head->run, head->job);
    char text[256];
    struct stat mark;
    ssize_t length = readlink(path.text, text, sizeof text);
    if (length <= 0 || lstat(path.text, &mark) != 0 ||
        (uint64_t)mark.st_mtime + SLACK_SECONDS < head->began / 1000000000) {
        return false;
    }
    text_append(cause, (Span){text, (size_t)length});
    return true;
}

void loss_mark_remove(const TraceHead *head) {
    unlink(path_of(head->run, head->job).text);
}
